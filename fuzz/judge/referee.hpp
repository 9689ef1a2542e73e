// Plays games on a solution and judges each run.
#pragma once

#include <functional>

#include "fuzz/judge/verdict.hpp"

namespace ruins::judge {

class Referee {
  public:
    Referee(Solution& solution, const Limits& limits, int jobs, const Stop& stop)
        : solution_(solution), limits_(limits), jobs_(jobs), stop_(stop) {}

    /// `game` must be legal. With `patience`, that is the time limit if it is the shorter.
    Attempt attempt(const Game& game, std::optional<Seconds> patience = {});

    using Source = std::function<std::optional<Game>(std::uint64_t number)>;
    using Sink = std::function<bool(std::uint64_t number, Attempt)>;

    /// Runs games from `source` on all jobs, until it has no more, `sink` returns false, or Ctrl-C.
    /// Games begin in order, every one begun reaches `sink`, and no two calls of either overlap.
    void attempt_many(
        const Source& source, const Sink& sink, const std::function<void()>& tick = [] {});

    /// A time after which a run is very likely to go on for ever, going by the runs so far.
    Seconds patience() const;

    const Stop& stop() const { return stop_; }

  private:
    Attempt attempt_on(int job, const Game& game, Seconds time) const;
    void note_time(const Attempt& attempt);

    Solution& solution_;
    Limits limits_;
    int jobs_;
    const Stop& stop_;
    Seconds slowest_{};  // Of the runs that ended by themselves.
};

}  // namespace ruins::judge
