// Long work: on every core, against a clock, and until Ctrl-C.
#pragma once

#include <chrono>
#include <functional>

namespace ruins::system {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

class Stopwatch {
  public:
    Seconds elapsed() const { return Clock::now() - start_; }

  private:
    Clock::time_point start_ = Clock::now();
};

/// From now on SIGINT, SIGTERM and SIGHUP only ask the program to stop.
void catch_interrupts();

/// The signal that asked, or 0.
int interrupting_signal();

inline bool interrupted() { return interrupting_signal() != 0; }

/// The cores that this process may use.
int available_cores();

/// Runs `work(job)` on `jobs` threads and waits for all, calling `tick` ten times a second. If one
/// throws, `cancel` is called so that the others stop, and the exception is thrown on from here.
void run_workers(
    int jobs, const std::function<void(int job)>& work, const std::function<void()>& cancel,
    const std::function<void()>& tick = [] {});

}  // namespace ruins::system
