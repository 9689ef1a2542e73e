#include "fuzz/compare/agreement.hpp"

#include "fuzz/base/workers.hpp"
#include "fuzz/compare/checker.hpp"
#include "fuzz/finding/minimise.hpp"

namespace ruins::harness {
namespace {

/// Compares every step of every game.
class StepChecker : public Checker {
  public:
    using Checker::Checker;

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

    const GameFeed& feed_ = std::get<GameFeed>(plan_.feed);
    std::vector<Game> games_{kChunkGames};
    std::uint64_t chunk_ = 0;
};

bool ends(const AgreementPlan& plan, const Agreement& so_far) {
    return !plan.keep_going && !so_far.findings.empty();
}

/// Adds to `result`, and minimises nothing.
Agreement play_feed(const AgreementPlan& plan, Agreement result, const Stop& stop) {
    result.efforts.assign(plan.subjects.size(), {});
    if (ends(plan, result)) return result;
    const Stopwatch stopwatch;
    const auto* const feed = std::get_if<GameFeed>(&plan.feed);
    const bool is_file = feed != nullptr && feed->is_file;
    std::atomic<bool> is_ending = false;
    std::vector<std::unique_ptr<Checker>> checkers(plan.jobs);
    for (auto& checker : checkers)
        checker = feed ? std::make_unique<StepChecker>(plan) : bulk_checker(plan);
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
    return result;
}

Agreement play_stored_games(const AgreementPlan& plan, const Stop& stop) {
    if (plan.stored_games.empty()) return {};
    AgreementPlan stored{plan.subjects, feed_of(plan.stored_games), 1, plan.instruction_set,
                         plan.limits};
    stored.keep_going = plan.keep_going;
    Agreement played = play_feed(stored, {}, stop);
    for (Finding& finding : played.findings) finding.origin.stored = true;
    return {{.stored_games = played.tally.games}, played.findings};
}

}  // namespace

GameFeed generated_feed(const Generator& generator, Share share) {
    return {[generator, share](std::uint64_t first, std::span<Game> room) {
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
    Agreement result = play_feed(plan, play_stored_games(plan, stop), stop);
    for (Finding& finding : result.findings) {
        if (std::ranges::count(plan.known_symptoms, finding.signature.symptom()) > 0) continue;
        const Subjects pair{plan.subjects.front(), subject_of(finding.conditions, plan.subjects)};
        const Test test =
            comparison_test(pair, plan.instruction_set, plan.limits, finding.signature);
        finding = minimise_and_replay(finding, test, budget_for(finding.conditions), stop);
    }
    return result;
}

}  // namespace ruins::harness
