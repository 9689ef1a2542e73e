// Plays games on a solution and judges each run.
#pragma once

#include <deque>

#include "fuzz/judge/verdict.hpp"

namespace ruins::judge {

class Referee {
  public:
    Referee(const system::Command& command, const system::Limits& limits, int jobs);

    /// `game` must be legal. With `patience`, that is the time limit if it is the shorter.
    Attempt attempt(const Game& game, std::optional<system::Seconds> patience = {});

    using Source = std::function<std::optional<Game>(std::uint64_t number)>;
    using Sink = std::function<bool(std::uint64_t number, Attempt)>;

    /// Runs games from `source` on all jobs, until it has no more, `sink` returns false, or Ctrl-C.
    /// Games begin in order, every one begun reaches `sink`, and no two calls of either overlap.
    void attempt_many(
        const Source& source, const Sink& sink, const std::function<void()>& tick = [] {});

    /// A time after which a run is very likely to go on for ever, going by the runs so far.
    system::Seconds patience() const;

    /// The longest that a run has taken to end by itself.
    system::Seconds slowest() const { return slowest_; }

  private:
    Attempt attempt_on(system::Runner& runner, const Game& game, system::Seconds time) const;
    void note_time(const Attempt& attempt);

    system::Limits limits_;
    std::deque<system::Runner> runners_;
    system::Seconds slowest_{};
};

}  // namespace ruins::judge
