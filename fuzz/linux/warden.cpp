#include "fuzz/linux/warden.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <map>
#include <sstream>

namespace ruins::os {
namespace {

using Cause = Exit::Cause;

/// The warden keeps its standard output and error for the program, and has its socket after them.
constexpr int kSocket = 3;
constexpr int kPollMilliseconds = 10;
constexpr std::uint64_t kErrorsPerOutput = 32;

struct Process {
    pid_t id;
    std::uint64_t resident_bytes;
};

std::vector<Process> descendants() {
    constexpr int kFieldsFromParentToSize = 19;
    std::multimap<pid_t, Process> by_parent;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
        const pid_t id = std::atoi(entry.path().filename().c_str());
        std::string status;
        if (id == 0 || !std::getline(std::ifstream(entry.path() / "stat"), status, '\0')) continue;
        // The name comes before these fields, in brackets, and may hold anything.
        std::istringstream fields(status.substr(status.rfind(')') + 1));
        std::string skipped;
        pid_t parent = 0;
        std::uint64_t pages = 0;
        fields >> skipped >> parent;
        for (int i = 0; i < kFieldsFromParentToSize; ++i) fields >> skipped;
        fields >> pages;
        by_parent.insert({parent, {id, pages * ::getpagesize()}});
    }
    std::vector<Process> family{{::getpid(), 0}};
    for (std::size_t i = 0; i < family.size(); ++i)
        while (const auto child = by_parent.extract(family[i].id)) family.push_back(child.mapped());
    family.erase(family.begin());
    return family;
}

/// Orphans become the warden's children, so when it has no child, nothing is left.
void end_descendants() {
    while (::waitpid(-1, nullptr, WNOHANG) >= 0)
        for (const Process& process : descendants()) ::kill(process.id, SIGKILL);
}

std::uint64_t file_size(int descriptor) {
    struct stat status{};
    ::fstat(descriptor, &status);
    return status.st_size;
}

bool wrote_too_much(const Limits& limits) {
    return file_size(STDOUT_FILENO) > limits.output ||
           file_size(STDERR_FILENO) > limits.output * kErrorsPerOutput;
}

/// Waits for the child to end, or for a reason to end it.
std::optional<Cause> watch(pid_t child, const Limits& limits, const Stopwatch& stopwatch) {
    const Descriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
    for (;;) {
        // Without pidfd, as in some containers, the end is noticed by asking more often.
        std::array<pollfd, 2> events{{{handle.get(), POLLIN, 0}, {kSocket, POLLIN, 0}}};
        ::poll(events.data(), events.size(), handle.is_open() ? kPollMilliseconds : 1);
        siginfo_t ended{};
        ::waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT);
        if (ended.si_pid != 0) return std::nullopt;
        if (events[1].revents != 0) return Cause::kInterrupt;
        if (wrote_too_much(limits)) return Cause::kOutput;
        std::uint64_t resident = 0;
        for (const Process& process : descendants()) resident += process.resident_bytes;
        if (resident > limits.memory) return Cause::kMemory;
        if (stopwatch.elapsed() > limits.time) return Cause::kTime;
    }
}

Exit run_once(char* const* words, const Limits& limits) {
    ::close(STDIN_FILENO);
    if (::open(kInputFile, O_RDONLY) != STDIN_FILENO) return {Cause::kNotStarted, errno};
    posix_spawnattr_t own_group;
    posix_spawnattr_init(&own_group);
    posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
    const Stopwatch stopwatch;
    pid_t child = 0;
    const int error = ::posix_spawn(&child, words[0], nullptr, &own_group, words, environ);
    posix_spawnattr_destroy(&own_group);
    if (error != 0) return {Cause::kNotStarted, error};

    std::optional<Cause> cause = watch(child, limits, stopwatch);
    const Seconds time = stopwatch.elapsed();
    ::kill(-child, SIGKILL);
    ::kill(child, SIGKILL);
    int status = 0;
    rusage usage{};
    ::wait4(child, &status, 0, &usage);
    end_descendants();

    if (!cause && wrote_too_much(limits)) cause = Cause::kOutput;
    if (!cause && std::cmp_greater(usage.ru_maxrss * 1024, limits.memory)) cause = Cause::kMemory;
    const bool read_input = ::lseek(STDIN_FILENO, 0, SEEK_CUR) > 0;
    if (cause) return {*cause, 0, time, read_input};
    if (WIFSIGNALED(status)) return {Cause::kSignal, WTERMSIG(status), time, read_input};
    return {Cause::kReturned, WEXITSTATUS(status), time, read_input};
}

void set_limit(int resource, rlim_t value) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    ::setrlimit(resource, &limit);
}

void take_over(const Command& command, const WardenFiles& files) {
    // In a session of its own, it survives a signal to our whole group and can clean up.
    ::setsid();
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    std::signal(SIGCHLD, SIG_DFL);
    const std::array sources{files.output, files.errors, files.socket};
    std::array<int, 3> out_of_the_way{};
    for (int i = 0; i < 3; ++i) out_of_the_way[i] = ::fcntl(sources[i], F_DUPFD, kSocket + 1);
    for (int i = 0; i < 3; ++i) ::dup2(out_of_the_way[i], STDOUT_FILENO + i);
    ::fcntl(kSocket, F_SETFD, FD_CLOEXEC);
    ::closefrom(kSocket + 1);

    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_STACK, 64 << 20);
    set_limit(RLIMIT_FSIZE, 256 << 20);
    for (const auto& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace

void serve_as_warden(const Command& command, const fs::path& scratch,
                     const WardenFiles& files) noexcept {
    take_over(command, files);
    std::vector<char*> words(command.words.size() + 1);
    std::ranges::transform(command.words, words.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    for (Limits limits{}; ::recv(kSocket, &limits, sizeof limits, 0) == sizeof limits;) {
        const Exit exit = ::chdir(scratch.c_str()) == 0 ? run_once(words.data(), limits)
                                                        : Exit{Cause::kNotStarted, errno};
        ::send(kSocket, &exit, sizeof exit, MSG_NOSIGNAL);
    }
    std::error_code ignored;
    fs::remove_all(scratch, ignored);
    ::_exit(0);
}

}  // namespace ruins::os
