// Runs a program that may misbehave. This is no security sandbox.
//
// The program is the child not of this process but of a warden, which adopts whatever the program
// starts, ends all of it after each run, and does the same if this process dies, however it dies.
#pragma once

#include <optional>
#include <vector>

#include "fuzz/base/workers.hpp"
#include "fuzz/linux/files.hpp"

namespace ruins::system {

struct Command {
    std::vector<std::string> words;  ///< The first is the program's path. No shell sees them.
    std::vector<std::pair<std::string, std::string>> environment{};
};

struct Limits {
    Seconds time;
    std::uint64_t memory;            ///< Resident bytes, of all its processes together.
    std::uint64_t output = 1 << 20;  ///< On standard output. Standard error may take 32 times more.
};

struct Exit {
    enum class Cause { kReturned, kSignal, kTime, kMemory, kOutput, kInterrupt, kNotStarted };

    Cause cause = Cause::kReturned;
    int code = 0;  ///< The exit status, the signal, or errno if it did not start.
    Seconds time{};
    bool read_input = false;  ///< Whether it took anything from standard input.

    bool succeeded() const { return cause == Cause::kReturned && code == 0; }
};

struct Run {
    Exit exit;
    std::string output;
    std::string errors;          ///< Its start and its end, if it is long.
    std::string written_file{};  ///< If it printed nothing, a file that it wrote instead.
};

/// The program that `name` means in a shell, as an absolute path.
std::optional<std::string> find_program(const std::string& name);

class Runner {
  public:
    /// Forks, so no other thread may be running.
    explicit Runner(const Command& command);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Runs the command in a directory that holds only input.txt, which is also standard input.
    Run run(std::string_view input, const Limits& limits);

  private:
    void prepare_scratch(std::string_view input) const;
    std::string written_file() const;
    Exit await_exit() const;

    std::string program_;
    TemporaryDirectory scratch_;
    Descriptor output_;
    Descriptor errors_;
    Descriptor socket_;
    pid_t warden_ = -1;
};

}  // namespace ruins::system
