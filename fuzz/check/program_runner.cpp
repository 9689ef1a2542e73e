#include "fuzz/check/program_runner.hpp"

#include <ruins/solver.hpp>

#include <map>
#include <mutex>

#include "fuzz/base/workers.hpp"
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

Limits ProgramRunner::within(std::optional<Seconds> patience) const {
    Limits limits = limits_;
    limits.time = std::min(patience.value_or(limits.time), limits.time);
    return limits;
}

Attempt ProgramRunner::attempt_on(int job, const Game& game, const Limits& limits) const {
    Attempt attempt{game, play(game), solution_.run(job, to_text(game), limits)};
    attempt.verdict = judge_run(attempt.run, attempt.answer);
    if (attempt.failed() && harness::outcome_of(game) != attempt.answer)
        throw std::logic_error(
            "our own engines disagree, so nobody is accused. Please report this game: " +
            to_text(game));
    abridge(attempt.run.output);
    return attempt;
}

Attempt ProgramRunner::attempt(const Game& game, std::optional<Seconds> patience) {
    return noted(attempt_on(0, game, within(patience)));
}

Run ProgramRunner::run(std::string_view input) {
    Run run = solution_.run(0, input, within(short_patience()));
    abridge(run.output);
    return run;
}

Attempt ProgramRunner::repeat(const Attempt& failure) {
    constexpr int kMostWaits = 10;
    if (failure.is_doubtful() && quickest_ && quickest_->run.exit.time < limits_.time / 2)
        for (int waits = 1; attempt(quickest_->game).is_doubtful(); ++waits)
            if (waits == kMostWaits)
                throw std::runtime_error(
                    "a game that the solution had finished now times out again and again, so this "
                    "machine seems too busy to judge it. Try later, or with a longer --timeout.");
    Limits limits = limits_;
    limits.locate = true;
    limits.may_share = false;
    Attempt again = noted(attempt_on(0, failure.game, limits));
    // Asking for the line may have added to what it printed.
    if (!again.answered() && again.verdict == failure.verdict && !failure.run.resident) {
        std::vector<int> lines = std::move(again.run.lines);
        again = failure;
        again.run.lines = std::move(lines);
    }
    const bool had_full_time =
        failure.verdict != Verdict::kTimeout || failure.run.exit.time >= limits_.time;
    if (failure.is_doubtful() && !again.is_doubtful() && had_full_time && !stop_.requested())
        ++stalls_;
    return again;
}

void ProgramRunner::attempt_many(const Source& source, const Sink& sink,
                                 const std::function<void()>& tick,
                                 std::optional<Seconds> patience) {
    std::mutex mutex;
    std::uint64_t next = 0;
    bool stopping = false;
    const auto work = [&](int job) {
        std::unique_lock lock(mutex);
        while (!stopping && !stop_.requested()) {
            const std::uint64_t number = next++;
            const std::optional<Game> game = source(number);
            if (!game) break;
            lock.unlock();
            Attempt attempt = attempt_on(job, *game, within(patience));
            lock.lock();
            if (attempt.run.exit.cause == Exit::Cause::kInterrupt) break;
            if (!sink(number, noted(std::move(attempt)))) stopping = true;
        }
    };
    const auto cancel = [&] {
        const std::scoped_lock lock(mutex);
        stopping = true;
    };
    const auto guarded_tick = [&] {
        const std::scoped_lock lock(mutex);
        tick();
    };
    run_workers(jobs_, work, cancel, guarded_tick);
}

Attempts ProgramRunner::attempt_each(std::span<const Game> games) {
    const int most_limits = quickest_ ? 8 : 3;
    Attempts attempts;
    std::map<std::uint64_t, Attempt> early;
    int limits_hit = 0;
    const auto source = [&](std::uint64_t number) {
        return number < games.size() && !time_is_up() ? std::optional(games[number]) : std::nullopt;
    };
    const auto sink = [&](std::uint64_t number, Attempt attempt) {
        early.emplace(number, std::move(attempt));
        while (early.contains(attempts.size()) && limits_hit < most_limits) {
            attempts.push_back(std::move(early.extract(attempts.size()).mapped()));
            limits_hit += static_cast<int>(attempts.back().hit_limit());
        }
        return limits_hit < most_limits;
    };
    attempt_many(source, sink, [] {}, patience());
    return attempts;
}

Attempt ProgramRunner::noted(Attempt attempt) {
    const Seconds time = attempt.run.exit.time;
    time_left_ -= time;
    saw_resident_run_ |= attempt.run.resident;
    if (attempt.hit_limit() || attempt.is_doubtful()) return attempt;
    slowest_ = std::max(slowest_, time);
    if (!quickest_ || time < quickest_->run.exit.time) quickest_ = attempt;
    return attempt;
}

std::optional<Seconds> ProgramRunner::patience() const {
    using namespace std::chrono_literals;
    // A game of ten turns may follow games of one.
    return quickest_ ? std::optional<Seconds>(150ms + 8 * slowest_) : std::nullopt;
}

}  // namespace ruins::check
