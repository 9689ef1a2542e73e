// What ends long work early: a clock, or a request from outside.
#pragma once

#include <atomic>
#include <chrono>

namespace ruins {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
  public:
    Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

  private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Unlike std::stop_source, it may be set from a signal handler.
struct Stop {
    std::atomic<int> signal = 0;

    bool requested() const { return signal != 0; }
};

}  // namespace ruins
