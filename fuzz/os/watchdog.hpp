// The watchdog is the parent of every process that may misbehave. It holds the process to its
// limits, adopts whatever that starts, and ends all of it after each run, or when we die in any
// way. This is no security sandbox.
#pragma once

#include <functional>

#include "fuzz/base/limits.hpp"
#include "fuzz/os/files.hpp"

namespace ruins::os {

inline constexpr const char* kInputFile = "input.txt";
inline constexpr const char* kStandardInput = "stdin";  ///< Its name is gone before a run begins.
inline constexpr std::uint64_t kMostOutput = 1 << 20;   ///< Standard error may take 32 times more.
inline constexpr std::uint64_t kLargestFile = 256 << 20;

/// A process that stays finds its requests and its replies at these descriptors.
inline constexpr int kRequests = 4;
inline constexpr int kReplies = 5;

using Words = std::vector<std::string>;

struct Command {
    Words words;  ///< The first is the program's path. No shell sees them.
    std::vector<std::pair<std::string, std::string>> environment{};
    /// If set, a forked copy of this program runs it, and the one word is only a name.
    std::function<void()> body{};
    bool stays = false;  ///< Whether it serves one request after another.
    /// In shared memory. The time limit starts again whenever it changes.
    const std::atomic<std::size_t>* progress = nullptr;
    bool fixed_addresses = false;   ///< Whether to ask the kernel not to place memory at random.
    bool keeps_all_errors = false;  ///< If not, only the start and the end of a long text.
    fs::path directory{};           ///< Where it runs, if not in its scratch directory.

    /// The words, as `exec` takes them.
    std::vector<char*> arguments() const;
};

struct Exit {
    enum class Cause { kReturned, kSignal, kTime, kMemory, kOutput, kInterrupt, kNotStarted };

    Cause cause = Cause::kReturned;
    int code = 0;  ///< The exit status, the signal, or errno if it did not start.
    Seconds time{};
    std::uint64_t memory = 0;   ///< Its peak, or the watchdog's if that is higher.
    bool read_input = false;    ///< Whether it took anything from standard input or input.txt.
    bool read_by_name = false;  ///< Whether it did so from input.txt alone.

    bool succeeded() const { return cause == Cause::kReturned && code == 0; }
};

/// What the processes under this one are doing.
struct Usage {
    std::vector<pid_t> processes;
    Seconds time{};  ///< On a processor, with that of the children that they have waited for.
    std::uint64_t resident_bytes = 0;
    bool is_awake = false;  ///< Whether any thread has a core, or is waiting for one.
};

/// For a process with one thread.
Usage usage_of_descendants();

/// Of this process itself.
std::uint64_t peak_resident_bytes();

/// What the watchdog is sent. It sends back an Exit for each start.
struct Order {
    /// Between a reply and the next request, a process that stays is idle, and has no time limit.
    enum class Kind { kStart, kNewLimits, kIdle, kEnd };

    Kind kind;
    Limits limits{};
};

/// The whole life of a freshly forked watchdog. `descriptors` become its standard output and error,
/// its socket, and then kRequests and kReplies. It ends when the other end of the socket closes.
[[noreturn]] void serve_as_watchdog(const Command& command, const fs::path& scratch,
                                    std::vector<int> descriptors) noexcept;

}  // namespace ruins::os
