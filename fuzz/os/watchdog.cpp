#include "fuzz/os/watchdog.hpp"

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
#include <thread>

namespace ruins::os {
namespace {

using Cause = Exit::Cause;

/// The watchdog keeps its standard output and error for the program, and has its socket after them.
constexpr int kSocket = kChannel - 1;
constexpr int kPollMilliseconds = 10;
/// Measuring memory means reading all of /proc, which would cost as much as a short run.
constexpr Seconds kBetweenMeasurements{0.06};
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

/// Orphans become the watchdog's children, so when it has no child, nothing is left.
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

/// The longest that any of the program's threads has been ready to run, but without a core.
Seconds time_in_queue() {
    std::uint64_t longest = 0;
    std::error_code ignored;
    for (const Process& process : descendants()) {
        const fs::path threads = "/proc/" + std::to_string(process.id) + "/task";
        for (fs::directory_iterator thread(threads, ignored); thread != fs::directory_iterator();
             thread.increment(ignored)) {
            std::uint64_t running = 0;
            std::uint64_t waiting = 0;
            std::ifstream(thread->path() / "schedstat") >> running >> waiting;
            longest = std::max(longest, waiting);
        }
    }
    return std::chrono::nanoseconds(longest);
}

bool has_ended(pid_t child) {
    siginfo_t ended{};
    ::waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid != 0;
}

/// Waits for the child to end, or for a reason to end it.
std::optional<Cause> watch(pid_t child, const Limits& limits, const Stopwatch& stopwatch) {
    const Descriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
    Seconds deadline = limits.time;
    for (Seconds next_measurement = kBetweenMeasurements;;) {
        // Without pidfd, as in some containers, the end is noticed by asking more often.
        std::array<pollfd, 2> events{{{handle.get(), POLLIN, 0}, {kSocket, POLLIN, 0}}};
        ::poll(events.data(), events.size(), handle.is_open() ? kPollMilliseconds : 1);
        if (has_ended(child)) return std::nullopt;
        if (events[1].revents != 0) return Cause::kInterrupt;
        if (wrote_too_much(limits)) return Cause::kOutput;
        const Seconds now = stopwatch.elapsed();
        if (now > deadline) deadline = limits.time + time_in_queue();
        if (now > deadline || now > 10 * limits.time) return Cause::kTime;
        if (now < next_measurement || limits.memory == UINT64_MAX) continue;
        next_measurement = now + kBetweenMeasurements;
        std::uint64_t resident = 0;
        for (const Process& process : descendants()) resident += process.resident_bytes;
        if (resident > limits.memory) return Cause::kMemory;
    }
}

/// On SIGQUIT a JVM prints its stack and goes on. We teach C, C++ and Python to do likewise.
void ask_for_stacks(pid_t child) {
    using namespace std::chrono_literals;
    constexpr int kSamples = 48;
    const auto written = [] { return file_size(STDOUT_FILENO) + file_size(STDERR_FILENO); };
    for (int sample = 0; sample < kSamples; ++sample) {
        const std::uint64_t before = written();
        ::kill(child, SIGQUIT);
        for (const Stopwatch waiting; written() == before; std::this_thread::sleep_for(1ms))
            if (has_ended(child) || waiting.elapsed() > 1s) return;
        std::this_thread::sleep_for(2ms);
    }
}

/// A child's peak starts from that of its parent, so only a higher one is its own.
bool took_too_much(const rusage& child, const Limits& limits) {
    rusage own{};
    ::getrusage(RUSAGE_SELF, &own);
    return child.ru_maxrss > own.ru_maxrss &&
           std::cmp_greater(child.ru_maxrss * 1024, limits.memory);
}

/// In a process group of its own. Returns 0 or errno.
int spawn(const Command& command, pid_t& child) {
    if (command.body) {
        child = ::fork();
        if (child != 0) return child < 0 ? errno : 0;
        ::setpgid(0, 0);
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::close(kSocket);
        // The handlers and destructors from before the fork are not this process's to run.
        ::on_exit([](int status, void*) { ::_exit(status); }, nullptr);
        command.body();
        ::_exit(0);
    }
    std::vector<char*> words(command.words.size() + 1);
    std::ranges::transform(command.words, words.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    posix_spawnattr_t own_group;
    posix_spawnattr_init(&own_group);
    posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
    const int error = ::posix_spawn(&child, words[0], nullptr, &own_group, words.data(), environ);
    posix_spawnattr_destroy(&own_group);
    return error;
}

Exit run_once(const Command& command, const Limits& limits) {
    ::close(STDIN_FILENO);
    if (::open(kInputFile, O_RDONLY) != STDIN_FILENO) return {Cause::kNotStarted, errno};
    // Reading the file, by whatever name, brings its time of access back to the present.
    const std::array<timespec, 2> long_ago{{{0, 0}, {0, UTIME_OMIT}}};
    const bool dated = ::futimens(STDIN_FILENO, long_ago.data()) == 0;
    const Stopwatch stopwatch;
    pid_t child = 0;
    if (const int error = spawn(command, child)) return {Cause::kNotStarted, error};

    std::optional<Cause> cause = watch(child, limits, stopwatch);
    const Seconds time = stopwatch.elapsed();
    if (limits.locate && cause && cause != Cause::kInterrupt) ask_for_stacks(child);
    ::kill(-child, SIGKILL);
    ::kill(child, SIGKILL);
    int status = 0;
    rusage usage{};
    ::wait4(child, &status, 0, &usage);
    end_descendants();

    if (!cause && wrote_too_much(limits)) cause = Cause::kOutput;
    if (!cause && took_too_much(usage, limits)) cause = Cause::kMemory;
    Exit exit{cause.value_or(WIFSIGNALED(status) ? Cause::kSignal : Cause::kReturned), 0, time};
    if (!cause) exit.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    struct stat input{};
    const bool accessed = dated && ::fstat(STDIN_FILENO, &input) == 0 && input.st_atime != 0;
    const bool read_stdin = ::lseek(STDIN_FILENO, 0, SEEK_CUR) > 0;
    exit.read_input = accessed || read_stdin;
    exit.read_by_name = accessed && !read_stdin;
    return exit;
}

void set_limit(int resource, rlim_t value) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    ::setrlimit(resource, &limit);
}

void take_over(const Command& command, const WatchdogFiles& files) {
    // In a session of its own, it survives a signal to our whole group and can clean up.
    ::setsid();
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (const int number : {SIGCHLD, SIGQUIT, SIGXFSZ}) std::signal(number, SIG_DFL);
    std::vector kept{files.output, files.errors, files.socket};
    if (command.channel >= 0) kept.push_back(command.channel);
    // Under a low `ulimit -n`, the copies need the room.
    for (int other = kSocket; other < std::ranges::max(kept); ++other)
        if (std::ranges::count(kept, other) == 0) ::close(other);
    for (int& descriptor : kept) descriptor = ::fcntl(descriptor, F_DUPFD, kChannel + 1);
    int next = STDOUT_FILENO;
    for (const int descriptor : kept) ::dup2(descriptor, next++);
    ::fcntl(kSocket, F_SETFD, FD_CLOEXEC);
    ::closefrom(next);

    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_STACK, 64 << 20);
    set_limit(RLIMIT_FSIZE, kLargestFile);
    for (const auto& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace

void serve_as_watchdog(const Command& command, const fs::path& scratch,
                       const WatchdogFiles& files) noexcept {
    take_over(command, files);
    Limits limits{};
    for (ssize_t size = 0; (size = ::recv(kSocket, &limits, sizeof limits, 0)) > 0;) {
        if (size != sizeof limits) continue;
        const Exit exit = ::chdir(scratch.c_str()) == 0 ? run_once(command, limits)
                                                        : Exit{Cause::kNotStarted, errno};
        ::send(kSocket, &exit, sizeof exit, MSG_NOSIGNAL);
    }
    std::error_code ignored;
    fs::remove_all(scratch, ignored);
    ::_exit(0);
}

}  // namespace ruins::os
