#include "fuzz/compare/agreement.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include "fuzz/base/workers.hpp"
#include "fuzz/games/shrinker.hpp"

namespace ruins::harness {
namespace {

/// Compares every step of every game.
class StepChecker : public Checker {
  public:
    StepChecker(const AgreementPlan& plan, const GameFeed& feed)
        : feed_(feed), comparison_(plan.engines, plan.instruction_set) {}

    bool load(std::uint64_t chunk) override {
        chunk_ = chunk;
        games_.resize(feed_.fill(chunk * kChunkGames, games_));
        return games_.size() == kChunkGames;
    }

    Agreement compare() override {
        // The bulk comparison covers unwatched play, so a sample is enough here.
        constexpr std::uint64_t kUnwatchedEvery = 16;
        const bool all_plays = feed_.is_file || chunk_ % kUnwatchedEvery == 0;
        Agreement result = compare_steps(
            comparison_, games_,
            all_plays ? Comparison::Play::kWatchedAndNot : Comparison::Play::kWatched);
        if (result.finding) result.finding->number += chunk_ * kChunkGames;
        return result;
    }

    std::vector<Comparison::Effort> efforts() const override { return comparison_.efforts(); }

  private:
    /// Two rounds of the widest batch engine, and half a second of the naive ones.
    static constexpr std::size_t kChunkGames = 1024;

    const GameFeed& feed_;
    Comparison comparison_;
    std::vector<Game> games_{kChunkGames};
    std::uint64_t chunk_ = 0;
};

std::unique_ptr<Checker> checker_for(const AgreementPlan& plan) {
    if (const auto* feed = std::get_if<GameFeed>(&plan.feed))
        return std::make_unique<StepChecker>(plan, *feed);
    return bulk_checker(std::get<BulkFeed>(plan.feed), plan.engines, plan.instruction_set);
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

GameFeed generated_feed(const Generator& generator, std::uint64_t count, std::uint64_t shard,
                        std::uint64_t shards) {
    return {[generator, share = Share{count, shard, shards}](std::uint64_t first,
                                                             std::span<Game> room) {
        const std::size_t made = share.size_from(first, room.size());
        for (std::size_t i = 0; i < made; ++i) generator.make(share.index_of(first + i), room[i]);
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
        const auto* const feed = std::get_if<GameFeed>(&plan.feed);
        const std::unique_ptr<Checker> checker = checker_for(plan);
        std::unique_lock lock(mutex);
        while (!ending && !stop.requested() &&
               (begun == 0 || !plan.time || stopwatch.elapsed() < *plan.time)) {
            const std::uint64_t chunk = begun++;
            if (!feed || !feed->is_file) lock.unlock();
            if (!checker->load(chunk)) ending = true;
            if (lock) lock.unlock();
            Agreement done = checker->compare();
            if (done.finding) ending = true;
            games_done += done.tally.games;
            lock.lock();
            waiting.emplace(chunk, std::move(done));
            for (; !result.finding && waiting.contains(counted); waiting.erase(counted++)) {
                result.tally += waiting[counted].tally;
                result.finding = waiting[counted].finding;
            }
        }
        const auto efforts = checker->efforts();
        for (std::size_t i = 0; i < efforts.size(); ++i) result.tally.efforts[i] += efforts[i];
    };
    run_workers(plan.jobs, work, [&] { ending = true; }, [&] { plan.on_progress(games_done); });
    if (result.finding) shrink_finding(*result.finding, plan, stop);
    result.interrupted = stop.requested();
    result.incomplete = result.tally.games == 0;
    return result;
}

}  // namespace ruins::harness
