#include "fuzz/os/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <cstring>
#include <deque>
#include <sstream>

#include "fuzz/base/errors.hpp"
#include "fuzz/load/trouble.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/watchdog.hpp"

namespace ruins::os {
namespace {

constexpr mode_t kInputMode = 0600;

/// Not so if a program has put a link in its place, through which we must not write.
bool is_as_we_made_it(const fs::path& input) {
    struct stat status{};
    return ::lstat(input.c_str(), &status) == 0 && status.st_mode == (S_IFREG | kInputMode) &&
           status.st_nlink == 1;
}

Descriptor memory_file() {
    Descriptor file(::memfd_create("ruins", MFD_CLOEXEC));
    if (!file.is_open()) throw_errno("cannot make a file in memory");
    return file;
}

std::string read_part(const Descriptor& file, off_t offset, off_t size) {
    std::string text(size, '\0');
    text.resize(std::max<ssize_t>(0, ::pread(file.get(), text.data(), size, offset)));
    return text;
}

/// Empties `file`, and returns its text: of a longer one, half of `limit` from each end.
std::string drain(const Descriptor& file, off_t limit) {
    const off_t size = ::lseek(file.get(), 0, SEEK_END);
    if (size <= 0) return "";
    std::string text = size <= limit ? read_part(file, 0, size)
                                     : read_part(file, 0, limit / 2) + "\n...\n" +
                                           read_part(file, size - limit / 2, limit / 2);
    if (::ftruncate(file.get(), 0) != 0) throw_errno("cannot empty a file in memory");
    ::lseek(file.get(), 0, SEEK_SET);
    return text;
}

struct Processes : check::Solution {
    Run run(int job, std::string_view input, const Limits& limits) override {
        Run run = runners[job].run(input, limits);
        require_sound_machine(run, "the solution");
        require_packages(run, program);
        review(run, limits);
        return run;
    }

    std::string program;
    Review review;
    std::deque<Runner> runners;
};

}  // namespace

std::unique_ptr<check::Solution> as_solution(const Command& command, int jobs, const Stop& stop,
                                             Review review) {
    auto processes = std::make_unique<Processes>();
    processes->program = command.words.front();
    processes->review = std::move(review);
    for (int job = 0; job < jobs; ++job) processes->runners.emplace_back(command, stop);
    return processes;
}

std::optional<std::string> find_program(const std::string& name) {
    const auto runnable = [](const fs::path& path) -> std::optional<std::string> {
        if (::access(path.c_str(), X_OK) != 0 || fs::is_directory(path)) return std::nullopt;
        return fs::absolute(path);
    };
    if (name.find('/') != std::string::npos) return runnable(name);
    std::istringstream directories(setting("PATH"));
    for (std::string directory; std::getline(directories, directory, ':');)
        if (auto found = runnable(fs::path(directory) / name)) return found;
    return std::nullopt;
}

std::string signal_in(const Exit& exit) {
    if (exit.cause != Exit::Cause::kSignal) return "";
    const char* const name = sigabbrev_np(exit.code);
    return fmt::format("SIG{} ({})", name ? name : "?", strsignal(exit.code));
}

std::array<Descriptor, 2> socket_pair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw_errno("cannot make a socket pair");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Runner::Runner(const Command& command, const Stop& stop)
    : program_(command.words.front()), stop_(stop), output_(memory_file()), errors_(memory_file()) {
    auto [our_end, watchdogs_end] = socket_pair();
    socket_ = std::move(our_end);
    watchdog_ = ::fork();
    if (watchdog_ < 0) throw_errno("cannot start a process");
    if (watchdog_ == 0)
        serve_as_watchdog(command, scratch_.path(),
                          {watchdogs_end.get(), output_.get(), errors_.get()});
}

Runner::~Runner() {
    ::shutdown(socket_.get(), SHUT_RDWR);
    ::waitpid(watchdog_, nullptr, 0);
}

Run Runner::run(std::string_view input, const Limits& limits) {
    if (stop_.requested()) return {{Exit::Cause::kInterrupt}, "", ""};
    start(input, limits);
    return finish();
}

void Runner::start(std::string_view input, const Limits& limits) {
    prepare_scratch(input);
    output_kept_ = limits.output;
    ::send(socket_.get(), &limits, sizeof limits, MSG_NOSIGNAL);
}

void Runner::cut_short() const { ::send(socket_.get(), "", 1, MSG_NOSIGNAL); }

Run Runner::finish() {
    constexpr off_t kErrorsKept = 1 << 15;
    const Exit exit = await_exit();
    if (exit.cause == Exit::Cause::kNotStarted) throw_not_started(program_, exit.code);
    Run run{exit, drain(output_, static_cast<off_t>(output_kept_)), drain(errors_, kErrorsKept)};
    if (run.output.empty()) run.written_file = written_file();
    run.signal = signal_in(exit);
    return run;
}

std::string Runner::written_file() const {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(scratch_.path(), ignored))
        if (entry.path().filename() != kInputFile && entry.is_regular_file(ignored) &&
            entry.file_size(ignored) > 0)
            return entry.path().filename();
    return "";
}

void Runner::prepare_scratch(std::string_view input) const {
    // The last run's input file is written over: making a new one slows the quickest runs.
    const fs::path path = scratch_.path() / kInputFile;
    fs::create_directory(scratch_.path());
    for (const auto& entry : fs::directory_iterator(scratch_.path()))
        if (entry.path() != path || !is_as_we_made_it(path)) fs::remove_all(entry);
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kInputMode));
    if (!file.is_open() || ::ftruncate(file.get(), std::ssize(input)) != 0)
        throw_errno("cannot write " + path.string());
    write_all(file.get(), input, path);
}

Exit Runner::await_exit() const {
    constexpr int kPollMilliseconds = 50;
    for (pollfd reply{socket_.get(), POLLIN, 0}; ::poll(&reply, 1, kPollMilliseconds) <= 0;)
        if (stop_.requested()) ::shutdown(socket_.get(), SHUT_WR);
    Exit exit;
    if (::recv(socket_.get(), &exit, sizeof exit, 0) == sizeof exit) return exit;
    if (stop_.requested()) return {Exit::Cause::kInterrupt};
    throw std::runtime_error("the process that watches over " + program_ + " has been killed");
}

}  // namespace ruins::os
