#include "fuzz/judge/referee.hpp"

#include <ruins/solver.hpp>

#include <mutex>

#include "fuzz/base/workers.hpp"
#include "fuzz/engines/engines.hpp"

namespace ruins::judge {

Attempt Referee::attempt_on(int job, const Game& game, Seconds time) const {
    Limits limits = limits_;
    limits.time = std::min(time, limits.time);
    Attempt attempt{game, play(game), solution_.run(job, to_text(game), limits)};
    attempt.verdict = judge_run(attempt.run, attempt.answer);
    if (attempt.failed() && harness::outcome_of(game) != attempt.answer)
        throw std::logic_error(
            "our own engines disagree, so nobody is accused. Please report this "
            "game: " +
            to_text(game));
    return attempt;
}

Attempt Referee::attempt(const Game& game, std::optional<Seconds> patience) {
    Attempt attempt = attempt_on(0, game, patience.value_or(limits_.time));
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
        while (!stopping && !stop_.requested()) {
            const std::uint64_t number = next++;
            const std::optional<Game> game = source(number);
            if (!game) break;
            lock.unlock();
            Attempt attempt = attempt_on(job, *game, limits_.time);
            lock.lock();
            if (attempt.run.exit.cause == Exit::Cause::kInterrupt) break;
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
    run_workers(jobs_, work, cancel, guarded_tick);
}

void Referee::note_time(const Attempt& attempt) {
    if (attempt.verdict != Verdict::kTimeout) slowest_ = std::max(slowest_, attempt.run.exit.time);
}

Seconds Referee::patience() const {
    using namespace std::chrono_literals;
    if (slowest_ == 0s) return 500ms;
    return 100ms + 3 * slowest_;
}

}  // namespace ruins::judge
