#include "fuzz/compare/agreement.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "fuzz/base/workers.hpp"
#include "fuzz/compare/earlier_games.hpp"

namespace ruins::harness {
namespace {

/// Compares every step of every game.
class StepChecker : public Checker {
  public:
    StepChecker(const AgreementPlan& plan, const GameFeed& feed)
        : feed_(feed),
          at_finding_(plan.at_finding),
          comparison_(plan.engines, plan.instruction_set) {}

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
            all_plays ? Comparison::Play::kWatchedAndNot : Comparison::Play::kWatched, at_finding_);
        for (Finding& finding : result.findings) finding.number += chunk_ * kChunkGames;
        return result;
    }

    std::vector<Comparison::Effort> efforts() const override { return comparison_.efforts(); }

  private:
    /// Two rounds of the widest batch engine, and half a second of the naive ones.
    static constexpr std::size_t kChunkGames = 1024;

    const GameFeed& feed_;
    AtFinding at_finding_;
    Comparison comparison_;
    std::vector<Game> games_{kChunkGames};
    std::uint64_t chunk_ = 0;
};

std::unique_ptr<Checker> checker_for(const AgreementPlan& plan) {
    if (const auto* feed = std::get_if<GameFeed>(&plan.feed))
        return std::make_unique<StepChecker>(plan, *feed);
    return bulk_checker(std::get<BulkFeed>(plan.feed), plan.engines, plan.instruction_set,
                        plan.at_finding);
}

/// False if its game does not fail so by itself.
bool shrink_alone(Finding& finding, const AgreementPlan& plan, const Stop& stop) {
    const auto example =
        clearest_example(finding.games[finding.disagreement.game], finding.disagreement,
                         plan.engines, plan.instruction_set, stop);
    if (!example) return false;
    finding.games = {example->game};
    finding.disagreement = example->disagreement;
    finding.original_numbers = example->original_numbers;
    return true;
}

void shrink_finding(Finding& finding, const AgreementPlan& plan, const Stop& stop) {
    const Disagreement& found = finding.disagreement;
    finding.known = std::ranges::count(plan.known_symptoms, finding.symptom) > 0;
    if (finding.known && found.entry) finding.repeats.reset();
    if (finding.known) return;
    const bool is_alone = shrink_alone(finding, plan, stop);
    if (!found.entry) return;
    if (!is_alone) {
        Neighbours neighbours = least_neighbours(finding.games.front(), found, plan.engines,
                                                 plan.instruction_set, stop);
        finding.games = std::move(neighbours.games);
        finding.disagreement = neighbours.disagreement;
        finding.original_numbers = numbers_in(finding.games[found.game]);
        finding.symptom = symptom_of(found, plan.engines);
        if (finding.games.size() == 1) shrink_alone(finding, plan, stop);
    }
    finding.repeats = always_fails(finding.games, found, plan.engines, plan.instruction_set);
    if (stop.requested()) finding.repeats.reset();
}

bool ends(const AgreementPlan& plan, const Agreement& so_far) {
    return plan.at_finding == AtFinding::kStop && !so_far.findings.empty();
}

/// Adds to `result`, and shrinks nothing.
void play_feed(const AgreementPlan& plan, Agreement& result, const Stop& stop) {
    const Stopwatch stopwatch;
    std::atomic<bool> ending = false;
    std::atomic<std::uint64_t> games_done = 0;
    std::mutex mutex;
    std::uint64_t begun = 0;
    std::uint64_t counted = 0;
    std::map<std::uint64_t, Agreement> waiting;

    // External engines fork, which they may not do beside other threads.
    std::vector<std::unique_ptr<Checker>> checkers(plan.jobs);
    std::ranges::generate(checkers, [&] { return checker_for(plan); });
    // A chunk that is begun is always finished, and chunks count in order. So no lower-numbered
    // failure is missed.
    const auto work = [&](int job) {
        const auto* const feed = std::get_if<GameFeed>(&plan.feed);
        const std::unique_ptr<Checker> checker = std::move(checkers[job]);
        std::unique_lock lock(mutex);
        while (!ending && !stop.requested() &&
               (begun == 0 || !plan.time || stopwatch.elapsed() < *plan.time)) {
            const std::uint64_t chunk = begun++;
            if (!feed || !feed->is_file) lock.unlock();
            if (!checker->load(chunk)) ending = true;
            if (lock) lock.unlock();
            Agreement done = checker->compare();
            if (ends(plan, done)) ending = true;
            games_done += done.tally.games;
            lock.lock();
            waiting.emplace(chunk, std::move(done));
            for (; !ends(plan, result) && waiting.contains(counted); waiting.erase(counted++))
                result += waiting[counted];
        }
        const auto efforts = checker->efforts();
        for (std::size_t i = 0; i < efforts.size(); ++i) result.tally.efforts[i] += efforts[i];
    };
    run_workers(plan.jobs, work, [&] { ending = true; }, [&] { plan.on_progress(games_done); });
}

Agreement play_stored_games(const AgreementPlan& plan, const Stop& stop) {
    AgreementPlan own{{}, feed_of(plan.stored_games), 1, plan.instruction_set};
    own.at_finding = plan.at_finding;
    std::vector<std::size_t> places;
    for (std::size_t engine = 0; engine < plan.engines.size(); ++engine) {
        if (engine > 0 && !plan.engines[engine].external) continue;
        places.push_back(engine);
        own.engines.push_back(plan.engines[engine]);
    }
    Agreement played;
    played.tally.efforts.resize(places.size());
    play_feed(own, played, stop);
    Agreement result{{.stored_games = played.tally.games}, played.findings};
    for (Finding& finding : result.findings) {
        finding.is_stored = true;
        finding.disagreement.engine = places[finding.disagreement.engine];
    }
    return result;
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

GameFeed feed_of(std::span<const Game> games) {
    const auto fill = [games](std::uint64_t first, std::span<Game> room) {
        const std::size_t size = Share{games.size()}.size_from(first, room.size());
        if (size > 0) std::ranges::copy(games.subspan(first, size), room.begin());
        return size;
    };
    return {fill, true};
}

Agreement run_agreement(const AgreementPlan& plan, const Stop& stop) {
    Agreement result = plan.stored_games.empty() ? Agreement() : play_stored_games(plan, stop);
    result.tally.efforts.resize(plan.engines.size());
    if (!ends(plan, result)) play_feed(plan, result, stop);
    for (Finding& finding : result.findings) shrink_finding(finding, plan, stop);
    // An external engine's symptom can change when its game is played alone.
    for (const Finding& finding : std::exchange(result.findings, {})) result.add(finding);
    result.interrupted = stop.requested();
    for (std::size_t engine = 0; engine < plan.engines.size(); ++engine)
        result.has_idle_external |=
            plan.engines[engine].external && result.tally.efforts[engine].games == 0;
    result.incomplete = result.tally.games == 0 || result.has_idle_external;
    return result;
}

}  // namespace ruins::harness
