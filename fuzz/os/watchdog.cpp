#include "fuzz/os/watchdog.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

namespace ruins::os {
namespace {

using namespace std::chrono_literals;
using Cause = Exit::Cause;

/// The watchdog keeps its standard output and error for the program, and has its socket after them.
constexpr int kSocket = kRequests - 1;
constexpr auto kTick = 20ms;

/// Orphans become the watchdog's children, so when it has no child, nothing is left.
void end_descendants() {
    while (::waitpid(-1, nullptr, WNOHANG) >= 0)
        for (const pid_t process : usage_of_descendants().processes) ::kill(process, SIGKILL);
}

std::uint64_t file_size(int descriptor) {
    struct stat status{};
    ::fstat(descriptor, &status);
    return status.st_size;
}

bool wrote_too_much() {
    return file_size(STDOUT_FILENO) > kMostOutput || file_size(STDERR_FILENO) > 32 * kMostOutput;
}

bool has_unread_reply() {
    int bytes = 0;
    return ::ioctl(kReplies, FIONREAD, &bytes) == 0 && bytes > 0;
}

bool has_ended(pid_t child) {
    siginfo_t ended{};
    ::waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid != 0;
}

/// The one rule for time. Waiting for a core is not a program's doing, nor is a suspended machine.
/// So it is charged its processor time, or a quarter of the ticks that it slept through.
struct Clock {
    /// The processor time that went before. If it is not known, the first tick takes it.
    std::optional<Seconds> start{};
    Seconds asleep{};
    Seconds charged{};

    void tick(const Usage& usage) {
        if (!start) start = usage.time;
        if (!usage.is_awake) asleep += kTick;
        charged = std::max(usage.time - *start, asleep / 4);
    }
};

/// Waits for the child to end, or for a reason to end it. An order may change `limits`.
std::optional<Cause> watch(pid_t child, const Command& command, Limits& limits, Clock& clock) {
    const Descriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
    for (std::size_t progress = 0;;) {
        // Without pidfd, as in some containers, the end is noticed at the next tick.
        std::array<pollfd, 2> events{{{handle.get(), POLLIN, 0}, {kSocket, POLLIN, 0}}};
        ::poll(events.data(), events.size(), limits.time == Seconds::max() ? 1000 : kTick.count());
        if (has_ended(child)) return std::nullopt;
        if (events[1].revents != 0) {
            Order order{Order::Kind::kEnd};
            ::recv(kSocket, &order, sizeof order, 0);
            if (order.kind == Order::Kind::kEnd) return Cause::kInterrupt;
            limits = order.kind == Order::Kind::kIdle ? Limits{Seconds::max(), limits.memory}
                                                      : order.limits;
            clock = {};
            continue;
        }
        if (command.progress && *command.progress != progress) {
            progress = *command.progress;
            clock = {};
        }
        // It is then waiting for us, who may have been stopped by Ctrl-Z.
        if (command.stays && has_unread_reply()) clock = {};
        const Usage usage = usage_of_descendants();
        clock.tick(usage);
        if (wrote_too_much()) return Cause::kOutput;
        if (clock.charged > limits.time) return Cause::kTime;
        if (usage.resident_bytes > limits.memory) return Cause::kMemory;
    }
}

/// On SIGQUIT a JVM prints its stack and goes on. We teach C, C++ and Python to do likewise.
void ask_for_stacks(pid_t child) {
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

std::uint64_t peak_of(const rusage& child) { return child.ru_maxrss * 1024; }

/// A child's peak starts from that of its parent, so only a higher one is its own.
bool took_too_much(const rusage& child, const Limits& limits) {
    return peak_of(child) > std::max(peak_resident_bytes(), limits.memory);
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
    const std::vector<char*> words = command.arguments();
    posix_spawnattr_t own_group;
    posix_spawnattr_init(&own_group);
    posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
    const int error = ::posix_spawn(&child, words[0], nullptr, &own_group, words.data(), environ);
    posix_spawnattr_destroy(&own_group);
    return error;
}

Exit run_once(const Command& command, Limits limits) {
    ::close(STDIN_FILENO);
    if (::open(kStandardInput, O_RDONLY) != STDIN_FILENO) return {Cause::kNotStarted, errno};
    ::unlink(kStandardInput);
    const Descriptor copy(::open(kInputFile, O_RDONLY | O_CLOEXEC));
    // Reading a file, by whatever name, brings its time of access back to the present.
    const std::array<timespec, 2> long_ago{{{0, 0}, {0, UTIME_OMIT}}};
    const bool dated = ::futimens(STDIN_FILENO, long_ago.data()) == 0;
    if (copy.is_open()) ::futimens(copy.get(), long_ago.data());
    if (!command.directory.empty() && ::chdir(command.directory.c_str()) != 0)
        return {Cause::kNotStarted, errno};
    pid_t child = 0;
    if (const int error = spawn(command, child)) return {Cause::kNotStarted, error};

    Clock clock{.start = Seconds(0)};
    std::optional<Cause> cause = watch(child, command, limits, clock);
    if (limits.locate && cause && cause != Cause::kInterrupt) ask_for_stacks(child);
    ::kill(-child, SIGKILL);
    ::kill(child, SIGKILL);
    int status = 0;
    rusage usage{};
    ::wait4(child, &status, 0, &usage);
    end_descendants();

    if (!cause && wrote_too_much()) cause = Cause::kOutput;
    if (!cause && took_too_much(usage, limits)) cause = Cause::kMemory;
    const auto seconds = [](const timeval& time) { return 1s * time.tv_sec + 1us * time.tv_usec; };
    const Seconds time =
        std::max<Seconds>(clock.charged, seconds(usage.ru_utime) + seconds(usage.ru_stime));
    Exit exit{cause.value_or(WIFSIGNALED(status) ? Cause::kSignal : Cause::kReturned), 0, time,
              peak_of(usage)};
    if (!cause) exit.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    const auto was_read = [&](int descriptor) {
        struct stat file{};
        return dated && ::fstat(descriptor, &file) == 0 && file.st_atime != 0;
    };
    const bool read_stdin = was_read(STDIN_FILENO) || ::lseek(STDIN_FILENO, 0, SEEK_CUR) > 0;
    exit.read_by_name = copy.is_open() && was_read(copy.get()) && !read_stdin;
    exit.read_input = read_stdin || exit.read_by_name;
    return exit;
}

void set_limit(int resource, rlim_t value) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    ::setrlimit(resource, &limit);
}

void take_over(const Command& command, std::vector<int> kept) {
    // In a session of its own, it survives a signal to our whole group and can clean up.
    ::setsid();
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (const int number : {SIGCHLD, SIGQUIT, SIGXFSZ}) std::signal(number, SIG_DFL);
    // Under a low `ulimit -n`, the copies need the room.
    for (int other = kSocket; other < std::ranges::max(kept); ++other)
        if (std::ranges::count(kept, other) == 0) ::close(other);
    for (int& descriptor : kept) descriptor = ::fcntl(descriptor, F_DUPFD, kReplies + 1);
    int next = STDOUT_FILENO;
    for (const int descriptor : kept) ::dup2(descriptor, next++);
    ::fcntl(kSocket, F_SETFD, FD_CLOEXEC);
    ::closefrom(next);

    set_limit(RLIMIT_CORE, 1);  // Unlike 0, this also stops a core that is piped to a collector.
    if (command.fixed_addresses) ::personality(ADDR_NO_RANDOMIZE);
    set_limit(RLIMIT_FSIZE, kLargestFile);
    for (const auto& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace

std::vector<char*> Command::arguments() const {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    return pointers;
}

void serve_as_watchdog(const Command& command, const fs::path& scratch,
                       std::vector<int> descriptors) noexcept {
    take_over(command, std::move(descriptors));
    for (Order order{}; ::recv(kSocket, &order, sizeof order, 0) > 0;) {
        // Any other order is for a run that has just ended by itself.
        if (order.kind != Order::Kind::kStart) continue;
        const Exit exit = ::chdir(scratch.c_str()) == 0 ? run_once(command, order.limits)
                                                        : Exit{Cause::kNotStarted, errno};
        ::send(kSocket, &exit, sizeof exit, MSG_NOSIGNAL);
    }
    std::error_code ignored;
    fs::remove_all(scratch, ignored);
    ::_exit(0);
}

}  // namespace ruins::os
