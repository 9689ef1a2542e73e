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
        const Situations reached =
            situations_in(games[i], comparison.outcome(i), comparison.trace(i));
        for (const int situation : detail::Members{reached.to_ullong()})
            ++result.tally.census[situation];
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
    const Stopwatch stopwatch;
    Agreement result;
    result.tally.efforts.resize(plan.engines.size());
    std::atomic<bool> ending = false;
    std::atomic<std::uint64_t> games_done = 0;
    std::mutex mutex;
    std::uint64_t begun = 0;
    std::uint64_t counted = 0;
    std::map<std::uint64_t, Agreement> waiting;

    // A chunk that is begun is always finished, and chunks count in order, up to the first with a
    // finding. So no lower-numbered failure is missed.
    const auto work = [&](int /*job*/) {
        Comparison comparison(plan.engines, plan.instruction_set);
        std::vector<Game> room(kChunkGames);
        std::unique_lock lock(mutex);
        while (!ending && !stop.requested() &&
               (begun == 0 || !plan.time || stopwatch.elapsed() < *plan.time)) {
            const std::uint64_t chunk = begun++;
            if (!plan.feed.sequential) lock.unlock();
            const std::size_t count = plan.feed.fill(chunk * kChunkGames, room);
            if (count < room.size()) ending = true;
            if (lock) lock.unlock();
            Agreement done =
                compare_chunk(comparison, chunk * kChunkGames, std::span(room).first(count));
            if (done.finding) ending = true;
            games_done += done.tally.games;
            lock.lock();
            waiting.emplace(chunk, std::move(done));
            for (; !result.finding && waiting.contains(counted); waiting.erase(counted++)) {
                result.tally += waiting[counted].tally;
                result.finding = waiting[counted].finding;
            }
        }
        for (std::size_t engine = 0; engine < plan.engines.size(); ++engine) {
            result.tally.efforts[engine].time += comparison.efforts()[engine].time;
            result.tally.efforts[engine].turns += comparison.efforts()[engine].turns;
        }
    };
    run_workers(plan.jobs, work, [&] { ending = true; }, [&] { plan.on_progress(games_done); });
    if (result.finding) shrink_finding(*result.finding, plan, stop);
    result.interrupted = stop.requested();
    result.incomplete = result.tally.games == 0;
    return result;
}

}  // namespace ruins::harness
