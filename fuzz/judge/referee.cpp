#include "fuzz/judge/referee.hpp"

#include <ruins/solver.hpp>

#include <mutex>

#include "fuzz/engines/engines.hpp"

namespace ruins::judge {

Referee::Referee(const system::Command& command, const system::Limits& limits, int jobs)
    : limits_(limits) {
    for (int job = 0; job < jobs; ++job) runners_.emplace_back(command);
}

Attempt Referee::attempt_on(system::Runner& runner, const Game& game, system::Seconds time) const {
    system::Limits limits = limits_;
    limits.time = std::min(time, limits.time);
    Attempt attempt{game, play(game), runner.run(to_text(game), limits)};
    attempt.verdict = judge_run(attempt.run, attempt.answer);
    if (attempt.failed() &&
        harness::outcome_of(game, harness::reference_engine()) != attempt.answer)
        throw std::logic_error(
            "our own engines disagree, so nobody is accused. Please report this "
            "game: " +
            to_text(game));
    return attempt;
}

Attempt Referee::attempt(const Game& game, std::optional<system::Seconds> patience) {
    Attempt attempt = attempt_on(runners_.front(), game, patience.value_or(limits_.time));
    note_time(attempt);
    return attempt;
}

void Referee::attempt_many(const Source& source, const Sink& sink,
                           const std::function<void()>& tick) {
    std::mutex mutex;
    std::uint64_t next = 0;
    bool stopping = false;
    const auto work = [&](int job) {
        std::unique_lock lock(mutex);
        while (!stopping && !system::interrupted()) {
            const std::uint64_t number = next++;
            const std::optional<Game> game = source(number);
            if (!game) break;
            lock.unlock();
            Attempt attempt = attempt_on(runners_[job], *game, limits_.time);
            lock.lock();
            if (attempt.run.exit.cause == system::Exit::Cause::kInterrupt) break;
            note_time(attempt);
            if (!sink(number, std::move(attempt))) stopping = true;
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
    system::run_workers(static_cast<int>(runners_.size()), work, cancel, guarded_tick);
}

void Referee::note_time(const Attempt& attempt) {
    if (attempt.verdict != Verdict::kTimeout) slowest_ = std::max(slowest_, attempt.run.exit.time);
}

system::Seconds Referee::patience() const {
    using namespace std::chrono_literals;
    if (slowest_ == 0s) return 500ms;
    return 100ms + 3 * slowest_;
}

}  // namespace ruins::judge
