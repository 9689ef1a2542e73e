// Runs a program that may misbehave, under a watchdog.
#pragma once

#include <array>

#include "fuzz/os/watchdog.hpp"

namespace ruins::os {

/// How a process ended, unless it has replied and goes on.
struct Run {
    Exit exit;
    std::string output{};
    std::string errors{};        ///< Its start and its end, if it is long.
    std::string written_file{};  ///< If it printed nothing, a file that it wrote instead.
    std::string reply{};
};

/// The program that `name` means in a shell, as an absolute path.
std::optional<std::string> find_program(const std::string& name);

/// Runs the command in the place of this program.
[[noreturn]] void become(const Command& command);

class Process {
  public:
    /// Forks, so no other thread may be running.
    Process(const Command& command, const Stop& stop);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Runs the command on `input`, in an empty directory, or with a copy of it there: input.txt.
    /// One that stays is left running after its first reply, which says that it is ready.
    Run run(std::string_view input, const Limits& limits, bool with_copy = false);

    Run ask(std::string_view request, const Limits& limits);
    void end();
    bool is_running() const { return is_running_; }

    const fs::path& scratch() const { return scratch_; }

  private:
    void send(const Order& order);
    Run await();

    std::string program_;
    off_t errors_kept_;
    const Stop& stop_;
    fs::path scratch_;
    Descriptor output_;
    Descriptor errors_;
    Descriptor socket_;
    std::array<Descriptor, 2> requests_;
    std::array<Descriptor, 2> replies_;
    pid_t watchdog_ = -1;
    bool is_running_ = false;
};

/// A temporary directory with a watchdog of its own, which removes it however this process dies.
class WatchedDirectory {
  public:
    /// Forks, so no other thread may be running.
    explicit WatchedDirectory(const Stop& stop) : idle_({{"nothing"}}, stop) {}

    const fs::path& path() const { return idle_.scratch(); }

  private:
    Process idle_;
};

}  // namespace ruins::os
