// Plays games on a solution and judges each run.
#pragma once

#include <functional>

#include "fuzz/check/verdict.hpp"

namespace ruins::check {

class ProgramRunner {
  public:
    ProgramRunner(Solution& solution, const Limits& limits, int jobs, const Stop& stop)
        : solution_(solution), limits_(limits), jobs_(jobs), stop_(stop) {}

    /// `game` must be legal. With `patience`, that is the time limit if it is the shorter.
    Attempt attempt(const Game& game, std::optional<Seconds> patience = {});

    /// For an input that is not one game, and so has no verdict.
    Run run(std::string_view input);

    /// Runs `failure` again, to learn its line. If it is doubtful, that waits until the machine can
    /// finish a game that it has finished before, and throws if it never does.
    Attempt repeat(const Attempt& failure);

    using Source = std::function<std::optional<Game>(std::uint64_t number)>;
    using Sink = std::function<bool(std::uint64_t number, Attempt)>;

    /// Runs games from `source` on all jobs, until it has no more, `sink` returns false, or Ctrl-C.
    /// Games begin in order, every one begun reaches `sink`, and no two calls of either overlap.
    void attempt_many(
        const Source& source, const Sink& sink, const std::function<void()>& tick = [] {},
        std::optional<Seconds> patience = {});

    /// The attempts in order, so that jobs do not matter. They end early once time is up or several
    /// have hit a limit, as each of those is dear. A timeout among them is one of mere patience.
    Attempts attempt_each(std::span<const Game> games);

    /// Time is up once the runs from now on have taken this long on each job. Going by their own
    /// times, a suspended `ruins` loses none.
    void allow(Seconds time) { time_left_ = time * jobs_; }
    bool time_is_up() const { return time_left_ <= Seconds(0) || stop_.requested(); }

    /// Whether the runs from now on may be left to a resident process.
    void share(bool may) { limits_.may_share = may; }

    /// A time after which a run is very likely to go on for ever, going by the runs so far.
    std::optional<Seconds> patience() const;
    /// For runs whose timeout proves nothing: short even if no run has ended yet.
    Seconds short_patience() const { return patience().value_or(Seconds(0.4)); }

    /// The doubtful runs that did not end so when repeated.
    int stalls() const { return stalls_; }
    bool saw_resident_run() const { return saw_resident_run_; }
    int jobs() const { return jobs_; }
    const Stop& stop() const { return stop_; }

  private:
    Limits within(std::optional<Seconds> patience) const;
    Attempt attempt_on(int job, const Game& game, const Limits& limits) const;
    Attempt noted(Attempt attempt);

    Solution& solution_;
    Limits limits_;
    int jobs_;
    const Stop& stop_;
    Seconds time_left_ = Seconds::max();
    Seconds slowest_{};  // Of the runs that hit no limit, as is the next.
    std::optional<Attempt> quickest_;
    int stalls_ = 0;
    bool saw_resident_run_ = false;
};

}  // namespace ruins::check
