// Runs a program that may misbehave, under a watchdog.
#pragma once

#include <array>
#include <variant>

#include "fuzz/os/watchdog.hpp"

namespace ruins::os {

struct Run {
    Exit exit;
    std::string output{};
    std::string errors{};        ///< Its start and its end, if it is long.
    std::string written_file{};  ///< If it printed nothing, a file that it wrote instead.
};

/// The program that `name` means in a shell, as an absolute path.
std::optional<std::string> find_program(const std::string& name);

/// The name of the one that killed it, if any did.
std::string signal_in(const Exit& exit);

class Process {
  public:
    /// Forks, so no other thread may be running.
    Process(const Command& command, const Stop& stop);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Runs the command in a directory that holds only input.txt, which is also standard input.
    Run run(std::string_view input, const Limits& limits);

    /// From a command that stays: its reply, or else how it ended.
    using Answer = std::variant<std::string, Run>;

    /// Its first reply says that it is ready.
    Answer start(const Limits& limits);
    Answer ask(std::string_view request, const Limits& limits);
    void end();
    bool is_running() const { return is_running_; }

    const fs::path& scratch() const { return scratch_.path(); }

  private:
    void prepare_scratch(std::string_view input) const;
    std::string written_file() const;
    void send(const Order& order);
    Answer await();

    std::string program_;
    const Stop& stop_;
    TemporaryDirectory scratch_;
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
