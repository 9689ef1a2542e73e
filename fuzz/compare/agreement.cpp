#include "fuzz/compare/agreement.hpp"

#include "fuzz/base/workers.hpp"
#include "fuzz/finding/minimise.hpp"

namespace ruins::harness {
namespace {

/// Compares every step of every game.
class StepChecker : public Checker {
  public:
    StepChecker(const GameFeed& feed, Comparison comparison, AtFinding at_finding)
        : Checker(std::move(comparison), at_finding), feed_(feed) {}

    bool load(std::uint64_t chunk) override {
        chunk_ = chunk;
        games_.resize(feed_.fill(chunk * kChunkGames, games_));
        return games_.size() == kChunkGames;
    }

    Agreement compare() override {
        using enum Comparison::Play;
        // The bulk comparison covers unwatched play, so a sample is enough here.
        constexpr std::uint64_t kUnwatchedEvery = 16;
        const bool all_plays = feed_.is_file || chunk_ % kUnwatchedEvery == 0;
        return compare_steps(games_, chunk_ * kChunkGames, all_plays ? kWatchedAndNot : kWatched);
    }

  private:
    /// Two rounds of the widest batch engine, and half a second of the naive ones.
    static constexpr std::size_t kChunkGames = 1024;

    const GameFeed& feed_;
    std::vector<Game> games_{kChunkGames};
    std::uint64_t chunk_ = 0;
};

std::unique_ptr<Checker> checker_for(const AgreementPlan& plan) {
    Subjects own;
    for (const auto& subject : plan.subjects) own.push_back(subject->for_another_job());
    if (const auto* feed = std::get_if<GameFeed>(&plan.feed))
        return std::make_unique<StepChecker>(
            *feed, Comparison(own, plan.instruction_set, plan.limits), plan.at_finding);
    return bulk_checker(std::get<BulkFeed>(plan.feed), own, plan.instruction_set, plan.limits,
                        plan.at_finding);
}

bool ends(const AgreementPlan& plan, const Agreement& so_far) {
    return plan.at_finding == AtFinding::kStop && !so_far.findings.empty();
}

/// Adds to `result`, and minimises nothing.
void play_feed(const AgreementPlan& plan, Agreement& result, const Stop& stop) {
    const Stopwatch stopwatch;
    const auto* const feed = std::get_if<GameFeed>(&plan.feed);
    const bool is_file = feed && feed->is_file;
    std::atomic<bool> is_ending = false;
    std::vector<std::unique_ptr<Checker>> checkers(plan.jobs);
    std::ranges::generate(checkers, [&] { return checker_for(plan); });
    const auto begin = [&](int job, std::uint64_t chunk) -> std::function<Agreement()> {
        const bool is_late = chunk > 0 && plan.time && stopwatch.elapsed() >= *plan.time;
        if (is_ending || is_late || stop.requested()) return {};
        Checker& checker = *checkers[job];
        if (is_file && !checker.load(chunk)) is_ending = true;
        return [&, chunk] {
            if (!is_file && !checker.load(chunk)) is_ending = true;
            Agreement done = checker.compare();
            if (ends(plan, done)) is_ending = true;
            return done;
        };
    };
    const auto take = [&](Agreement done) {
        return result += std::move(done), !ends(plan, result);
    };
    run_in_order<Agreement>(plan.jobs, begin, take, [&] { plan.on_progress(result.tally.games); });
    for (const auto& checker : checkers)
        for (std::size_t i = 0; const Effort& effort : checker->efforts())
            result.efforts[i++] += effort;
}

Agreement play_stored_games(const AgreementPlan& plan, const Stop& stop) {
    Agreement played;
    played.efforts.resize(plan.subjects.size());
    play_feed({.subjects = plan.subjects,
               .feed = feed_of(plan.stored_games),
               .instruction_set = plan.instruction_set,
               .limits = plan.limits,
               .at_finding = plan.at_finding},
              played, stop);
    for (Finding& finding : played.findings) finding.origin.stored = true;
    return {{.stored_games = played.tally.games}, played.findings};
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
    result.efforts.resize(plan.subjects.size());
    if (!ends(plan, result)) play_feed(plan, result, stop);
    for (Finding& finding : result.findings) {
        if (std::ranges::count(plan.known_symptoms, finding.signature.symptom()) > 0) continue;
        const Subjects pair{plan.subjects.front(), subject_of(finding.conditions, plan.subjects)};
        const Test test =
            comparison_test(pair, plan.instruction_set, plan.limits, finding.signature);
        finding = minimise_and_replay(finding, test, {}, stop);
    }
    return result;
}

}  // namespace ruins::harness
