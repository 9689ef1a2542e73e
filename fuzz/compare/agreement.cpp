#include "fuzz/compare/agreement.hpp"

#include <ruins/solver.hpp>

#include <atomic>
#include <map>
#include <mutex>

#include "fuzz/base/workers.hpp"
#include "fuzz/games/shrinker.hpp"

namespace ruins::harness {
namespace {

/// Two rounds of the widest batch engine, and half a second of the naive ones.
constexpr std::size_t kChunkGames = 1024;

Agreement compare_chunk(Comparison& comparison, std::uint64_t first, std::span<const Game> games) {
    Agreement result;
    if (const auto disagreement = comparison.run(games)) {
        const std::size_t game = disagreement->game;
        result.finding = {
            first + game, {games.begin(), games.end()}, numbers_in(games[game]), *disagreement};
        games = games.first(game + 1);
    }
    result.tally.games = games.size();
    for (std::size_t i = 0; i < games.size(); ++i) {
        result.tally.turns += comparison.outcome(i).turns;
        result.tally.census.add(
            situations_in(games[i], comparison.outcome(i), comparison.trace(i)));
    }
    return result;
}

void shrink_finding(Finding& finding, const AgreementPlan& plan, const Stop& stop) {
    const Disagreement first = finding.disagreement;
    Comparison pair({plan.engines.front(), plan.engines[first.engine]}, plan.instruction_set);
    const auto fails = [&](const Game& game) {
        const auto found = pair.run(game);
        // Running off a wall that was cut short would hide what the engine really prints.
        return found && (found->changes_output() || !first.changes_output()) &&
               (!found->exhausts_wall() || first.exhausts_wall());
    };
    if (!fails(finding.games[first.game])) return;
    finding.games = {shrink(finding.games[first.game], fails, Polish::kLowerPieces, stop)};
    finding.disagreement = pair.run(finding.games).value_or(first);
    finding.disagreement.game = 0;
    finding.disagreement.engine = first.engine;
}

class Run {
  public:
    Run(const AgreementPlan& plan, const Stop& stop) : plan_(plan), stop_(stop) {
        result_.tally.efforts.resize(plan.engines.size());
    }

    Agreement finish() && {
        run_workers(
            plan_.jobs, [&](int) { work(); }, [&] { stopping_ = true; },
            [&] { plan_.on_progress(games_done_); });
        if (result_.finding) shrink_finding(*result_.finding, plan_, stop_);
        result_.interrupted = stop_.requested();
        result_.incomplete = result_.tally.games == 0;
        return std::move(result_);
    }

  private:
    bool should_stop() const {
        const bool out_of_time =
            plan_.time && next_chunk_ > 0 && stopwatch_.elapsed() >= *plan_.time;
        return stopping_ || stop_.requested() || out_of_time;
    }

    /// A chunk that is begun is always finished, so no lower-numbered failure is missed.
    void work() {
        Comparison comparison(plan_.engines, plan_.instruction_set);
        std::vector<Game> room(kChunkGames);
        for (;;) {
            std::unique_lock feed_lock(feed_mutex_);
            if (should_stop()) break;
            const std::uint64_t chunk = next_chunk_++;
            if (!plan_.feed.sequential) feed_lock.unlock();
            const std::size_t count = plan_.feed.fill(chunk * kChunkGames, room);
            if (count < room.size()) stopping_ = true;
            if (feed_lock) feed_lock.unlock();
            record(chunk,
                   compare_chunk(comparison, chunk * kChunkGames, std::span(room).first(count)));
        }
        const std::scoped_lock lock(result_mutex_);
        for (std::size_t engine = 0; engine < plan_.engines.size(); ++engine) {
            result_.tally.efforts[engine].time += comparison.efforts()[engine].time;
            result_.tally.efforts[engine].turns += comparison.efforts()[engine].turns;
        }
    }

    /// Chunks count in order, up to the first with a finding.
    void record(std::uint64_t chunk, Agreement done) {
        if (done.finding) stopping_ = true;
        games_done_ += done.tally.games;
        const std::scoped_lock lock(result_mutex_);
        waiting_.emplace(chunk, std::move(done));
        while (!result_.finding && waiting_.contains(chunks_counted_)) {
            Agreement next = std::move(waiting_.extract(chunks_counted_++).mapped());
            result_.tally.games += next.tally.games;
            result_.tally.turns += next.tally.turns;
            result_.tally.census.add(next.tally.census);
            result_.finding = std::move(next.finding);
        }
    }

    const AgreementPlan& plan_;
    const Stop& stop_;
    Stopwatch stopwatch_;
    std::atomic<bool> stopping_ = false;
    std::atomic<std::uint64_t> games_done_ = 0;

    std::mutex feed_mutex_;
    std::uint64_t next_chunk_ = 0;

    std::mutex result_mutex_;
    std::map<std::uint64_t, Agreement> waiting_;
    std::uint64_t chunks_counted_ = 0;
    Agreement result_;
};

}  // namespace

std::string Finding::text() const {
    std::string all;
    for (const Game& game : games) all += to_text(game);
    return all;
}

GameFeed generated_feed(const Generator& generator, std::uint64_t count, std::uint64_t shard,
                        std::uint64_t shards) {
    const std::uint64_t own = count / shards + (shard < count % shards ? 1 : 0);
    return {[=](std::uint64_t first, std::span<Game> room) {
        const std::size_t made = std::min<std::uint64_t>(room.size(), own - std::min(own, first));
        for (std::size_t i = 0; i < made; ++i)
            generator.make((first + i) * shards + shard, room[i]);
        return made;
    }};
}

Agreement run_agreement(const AgreementPlan& plan, const Stop& stop) {
    return Run(plan, stop).finish();
}

}  // namespace ruins::harness
