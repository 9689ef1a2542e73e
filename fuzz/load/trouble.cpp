#include "fuzz/load/trouble.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <csignal>

#include "fuzz/os/watchdog.hpp"

namespace ruins::os {
namespace {

using check::line_with;

bool is_below(int resource, rlim_t needed) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) == 0 && limit.rlim_max < needed;
}

bool is_limited(int resource) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

std::optional<std::string> shortage_in(const Run& run) {
    if (run.exit.cause == Exit::Cause::kSignal && run.exit.code == SIGXFSZ &&
        is_below(RLIMIT_FSIZE, kLargestFile))
        return run.signal;
    // A JVM that cannot start says so on standard output.
    const std::string words = run.errors + '\n' + run.output;
    if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))
        if (auto line = line_with(words, {"std::bad_alloc", "MemoryError", "out of memory"}))
            return line;
    return line_with(
        words,
        {"No space left on device", "Disk quota exceeded", "Too many open files",
         "File size limit exceeded", "File too large", "virtual memory exhausted",
         "Resource temporarily unavailable", "Cannot fork", "Could not reserve enough",
         "Could not allocate compressed", "Could not allocate metaspace", "Failed to reserve",
         "insufficient memory for the Java", "during initialization of VM",
         "unable to create native thread", "can't start new thread", "failed to map segment",
         "Killed signal terminated program"});
}

}  // namespace

void require_sound_machine(const Run& run, std::string_view what) {
    const bool ended =
        run.exit.cause == Exit::Cause::kReturned || run.exit.cause == Exit::Cause::kSignal;
    if (!ended || run.exit.succeeded()) return;
    if (const auto shortage = shortage_in(run))
        throw std::runtime_error(fmt::format(
            "a limit of this machine stopped {}: {}. See `ulimit -a` and the room in $TMPDIR.",
            what, *shortage));
}

void require_packages(const Run& run, const std::string& program) {
    if (run.exit.cause != Exit::Cause::kReturned || run.exit.succeeded()) return;
    if (const auto line = line_with(
            run.errors, {"ModuleNotFoundError: ", "Error: Cannot find module",
                         "cannot open shared object file", "Could not find or load main class"}))
        throw std::runtime_error(fmt::format(
            "{} lacks something that the solution needs: {}. Install it, or do without it: the "
            "judge may lack it too.",
            program, *line));
}

void throw_not_started(const std::string& program, int error) {
    // For a script, "no such file" is about the interpreter that its first line names.
    const std::string start = error == ENOENT && fs::exists(program) ? read_file(program, 256) : "";
    const std::string line = start.substr(0, start.find('\n'));
    if (!line.starts_with("#!"))
        throw std::system_error(error, std::generic_category(), "cannot run " + program);
    throw std::runtime_error(fmt::format(
        "cannot run {}: its first line {}", program,
        line.ends_with('\r') ? "ends in a carriage return (CR). Save it with LF line ends."
                             : "names " + line.substr(2) + ", which is not here."));
}

}  // namespace ruins::os
