#include "fuzz/check/program_runner.hpp"

#include <ruins/solver.hpp>

#include "fuzz/base/workers.hpp"
#include "fuzz/subject/complaints.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::check {
namespace {

/// Hundreds of outputs are kept as evidence, and an answer takes under fifty bytes.
void abridge(std::string& text) {
    constexpr std::size_t kKeptAtEachEnd = 4096;
    if (text.size() <= 2 * kKeptAtEachEnd) return;
    text = text.substr(0, kKeptAtEachEnd) + "\n...\n" + text.substr(text.size() - kKeptAtEachEnd);
    text.shrink_to_fit();
}

}  // namespace

ProgramRunner::ProgramRunner(const std::shared_ptr<harness::Subject>& subject, const Limits& limits,
                             int jobs, const Stop& stop)
    : subjects_{subject}, limits_(limits), stop_(stop) {
    while (std::ssize(subjects_) < jobs) subjects_.push_back(subject->for_another_job());
}

Played ProgramRunner::play_on(int job, const Game& game, std::string_view input,
                              const Limits& limits) const {
    harness::Subject& subject = *subjects_[job];
    if (!may_reuse_ || limits.locate) subject.restart();
    Outcome outcome;
    Played run = subject.play({{&game, 1}, detail::PackedSingle(game).view(), input},
                              {{&outcome, 1}}, limits);
    if (!subject.traits.prints && run.answered == 1) run.output = to_text(outcome);
    return run;
}

Attempt ProgramRunner::attempt_on(int job, const Game& game, const Limits& limits) const {
    Attempt attempt{game, play(game), play_on(job, game, "", limits)};
    attempt.verdict = judge_run(attempt.run, attempt.answer);
    if (attempt.failed() && harness::outcome_of(game) != attempt.answer)
        throw std::logic_error(
            "our own engines disagree, so nobody is accused. Please report this game: " +
            to_text(game));
    abridge(attempt.run.output);
    return attempt;
}

Attempt ProgramRunner::attempt(const Game& game, Wait wait) {
    return noted(attempt_on(0, game, short_limit_.applied_to(limits_, wait)));
}

Played ProgramRunner::run(const Game& game, std::string_view input) {
    Played run = play_on(0, game, input, short_limit_.applied_to(limits_, Wait::kShort));
    abridge(run.output);
    return run;
}

Attempt ProgramRunner::locate(const Attempt& failure) {
    constexpr int kMostWaits = 10;
    if (failure.is_doubtful() && quickest_ && quickest_->run.time < limits_.time / 2)
        for (int waits = 1; attempt(quickest_->game).is_doubtful(); ++waits)
            if (waits == kMostWaits)
                throw std::runtime_error(
                    "a game that the solution had finished now times out again and again, so this "
                    "machine seems too busy to judge it. Try later, or with a longer --timeout.");
    Attempt again = noted(attempt_on(0, failure.game, locating(limits_)));
    const bool had_full_time =
        failure.verdict != Verdict::kTimeout || failure.run.time >= limits_.time;
    if (failure.is_doubtful() && !again.is_doubtful() && had_full_time && !stop_.requested())
        ++stalls_;
    // Asking for the line may have added to what it printed.
    if (again.run.fault && again.verdict == failure.verdict && !failure.run.reused) {
        again.run.output = failure.run.output;
        again.run.errors = failure.run.errors;
    }
    return again;
}

void ProgramRunner::attempt_many(const Source& source, const std::function<bool(Attempt)>& take,
                                 const std::function<void()>& tick, Wait wait) {
    const auto begin = [&](int job, std::uint64_t number) -> std::function<Attempt()> {
        const std::optional<Game> game = stop_.requested() ? std::nullopt : source(number);
        if (!game) return {};
        // Until a run has finished, a solution that is only slow looks like one that hangs.
        const Limits limits = short_limit_.applied_to(limits_, quickest_ ? wait : Wait::kFull);
        return [=, this] { return attempt_on(job, *game, limits); };
    };
    const auto take_finished = [&](Attempt attempt) {
        return !attempt.was_interrupted() && take(noted(std::move(attempt)));
    };
    run_in_order<Attempt>(jobs(), begin, take_finished, tick);
}

Attempts ProgramRunner::attempt_each(std::span<const Game> games) {
    int limits_left = quickest_ ? 8 : 3;
    Attempts attempts;
    const auto source = [&](std::uint64_t number) {
        return number < games.size() && !time_is_up() ? std::optional(games[number]) : std::nullopt;
    };
    const auto take = [&](Attempt attempt) {
        return !attempts.emplace_back(std::move(attempt)).hit_limit() || --limits_left > 0;
    };
    attempt_many(source, take, [] {}, Wait::kShort);
    return attempts;
}

Attempt ProgramRunner::noted(Attempt attempt) {
    const Seconds time = attempt.run.time;
    time_left_ -= time;
    saw_reused_process_ |= attempt.run.reused;
    if (attempt.hit_limit() || attempt.is_doubtful()) return attempt;
    short_limit_.note(time);
    if (auto& [slowest, most_memory, exception] = right_runs_; !attempt.failed()) {
        slowest = std::max(slowest, time);
        most_memory = std::max(most_memory, attempt.run.memory);
        if (exception.empty() && shows_exception(attempt.run.errors))
            exception = attempt.run.errors;
    }
    if (!quickest_ || time < quickest_->run.time) quickest_ = attempt;
    return attempt;
}

}  // namespace ruins::check
