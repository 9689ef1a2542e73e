// Plays games on a subject, one at a time, and judges each run as the contest would.
#pragma once

#include "fuzz/check/verdict.hpp"

namespace ruins::check {

class ProgramRunner {
  public:
    /// It may fork, so no other thread may be running.
    ProgramRunner(const std::shared_ptr<harness::Subject>& subject, const Limits& limits, int jobs,
                  const Stop& stop);

    /// `game` must be legal.
    Attempt attempt(const Game& game, Wait wait = Wait::kFull);

    /// For an input that is not just `game`, and so has no verdict.
    Played run(const Game& game, std::string_view input);

    /// Runs `failure` again in a new process, to learn its line. If it is doubtful, that waits
    /// until the machine can finish a game that it has finished before, and throws if it never
    /// does.
    Attempt locate(const Attempt& failure);

    using Source = std::function<std::optional<Game>(std::uint64_t number)>;

    /// Runs games from `source` on all jobs, until it has no more, `take` returns false, or Ctrl-C.
    /// `take` gets them in order, so that the number of jobs does not matter.
    void attempt_many(
        const Source& source, const std::function<bool(Attempt)>& take,
        const std::function<void()>& tick = [] {}, Wait wait = Wait::kFull);

    /// With a short wait. They end early once time is up or several have hit a limit, as each of
    /// those is slow.
    Attempts attempt_each(std::span<const Game> games);

    /// Time is up once the runs from now on have taken this long on each job. Going by their own
    /// times, a suspended `ruins` loses none.
    void allow(Seconds time) { time_left_ = time * jobs(); }
    bool time_is_up() const { return time_left_ <= Seconds(0) || stop_.requested(); }

    /// Whether the subject may go from one game to the next without a restart.
    void allow_reuse(bool may) { may_reuse_ = may; }

    /// The doubtful runs that did not end so when repeated.
    int stalls() const { return stalls_; }
    /// Of the runs with a right answer.
    struct RightRuns {
        Seconds slowest{};
        std::uint64_t most_memory = 0;
        std::string exception{};  ///< The standard error of the first that printed one.
    };
    const RightRuns& right_runs() const { return right_runs_; }
    bool saw_reused_process() const { return saw_reused_process_; }
    int jobs() const { return static_cast<int>(subjects_.size()); }
    const Stop& stop() const { return stop_; }

  private:
    Played play_on(int job, const Game& game, std::string_view input, const Limits& limits) const;
    Attempt attempt_on(int job, const Game& game, const Limits& limits) const;
    Attempt noted(Attempt attempt);

    harness::Subjects subjects_;
    Limits limits_;
    ShortLimit short_limit_;
    const Stop& stop_;
    Seconds time_left_ = Seconds::max();
    std::optional<Attempt> quickest_;  // Of the runs that hit no limit.
    RightRuns right_runs_;
    int stalls_ = 0;
    bool may_reuse_ = false;
    bool saw_reused_process_ = false;
};

}  // namespace ruins::check
