// Runs a program that may misbehave. This is no security sandbox.
//
// The program is the child not of this process but of a watchdog, which adopts whatever the program
// starts, ends all of it after each run, and does the same if this process dies, however it dies.
#pragma once

#include <array>

#include "fuzz/check/solution.hpp"
#include "fuzz/os/files.hpp"

namespace ruins::os {

struct Command {
    std::vector<std::string> words;  ///< The first is the program's path. No shell sees them.
    std::vector<std::pair<std::string, std::string>> environment{};
    /// If set, a forked copy of this program runs it, and the one word is only a name.
    std::function<void()> body{};
    int channel = -1;  ///< A descriptor that `body` finds as kChannel.
};

inline constexpr int kChannel = 4;

using check::Exit;
using check::Limits;
using check::Run;

/// The program that `name` means in a shell, as an absolute path.
std::optional<std::string> find_program(const std::string& name);

/// The name of the one that killed it, if any did.
std::string signal_in(const Exit& exit);

std::array<Descriptor, 2> socket_pair();

class Runner {
  public:
    /// Forks, so no other thread may be running.
    Runner(const Command& command, const Stop& stop);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Runs the command in a directory that holds only input.txt, which is also standard input.
    Run run(std::string_view input, const Limits& limits);

    /// The same in parts. Each start() needs its finish(), which waits unless cut_short() came
    /// first.
    void start(std::string_view input, const Limits& limits);
    void cut_short() const;
    Run finish();

    const fs::path& scratch() const { return scratch_.path(); }

    /// Becomes readable when the run has ended.
    int end_of_run() const { return socket_.get(); }

  private:
    void prepare_scratch(std::string_view input) const;
    std::string written_file() const;
    Exit await_exit() const;

    std::string program_;
    const Stop& stop_;
    TemporaryDirectory scratch_;
    Descriptor output_;
    Descriptor errors_;
    Descriptor socket_;
    std::uint64_t output_kept_ = 0;
    pid_t watchdog_ = -1;
};

/// A temporary directory with a watchdog of its own, which removes it however this process dies.
class WatchedDirectory {
  public:
    /// Forks, so no other thread may be running.
    explicit WatchedDirectory(const Stop& stop) : idle_({{"nothing"}}, stop) {}

    const fs::path& path() const { return idle_.scratch(); }

  private:
    Runner idle_;
};

/// Adds to a run what its language lets us see.
using Review = std::function<void(Run&, const Limits&)>;

/// With a Runner for each job.
std::unique_ptr<check::Solution> as_solution(
    const Command& command, int jobs, const Stop& stop, Review review = [](Run&, const Limits&) {});

}  // namespace ruins::os
