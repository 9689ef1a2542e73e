#include "fuzz/compare/agreement.hpp"

#include "fuzz/base/workers.hpp"
#include "fuzz/compare/checker.hpp"
#include "fuzz/finding/minimise.hpp"

namespace ruins::harness {
namespace {

/// Two rounds of the widest batch engine, and half a second of the naive ones.
constexpr std::uint64_t kChunkGames = 1024;

/// In a quick search the first chunks double in size, as most bugs show within a few games.
std::uint64_t first_game_of(std::uint64_t chunk, const AgreementPlan& plan) {
    constexpr std::uint64_t kDoublings = 6;
    if (!plan.is_quick || chunk == 0) return chunk * kChunkGames;
    return chunk <= kDoublings ? kChunkGames >> (kDoublings + 1 - chunk)
                               : (chunk - kDoublings) * kChunkGames;
}

std::size_t size_of(std::uint64_t chunk, const AgreementPlan& plan) {
    return first_game_of(chunk + 1, plan) - first_game_of(chunk, plan);
}

/// Compares every step of every game.
class StepChecker : public Checker {
  public:
    using Checker::Checker;

    bool load(std::uint64_t chunk) override {
        chunk_ = chunk;
        const std::size_t size = size_of(chunk, plan_);
        games_.resize(size);
        games_.resize(feed_.fill(first_game_of(chunk, plan_), games_));
        return games_.size() == size;
    }

    Agreement compare() override {
        using enum Comparison::Play;
        // The bulk comparison covers unwatched play, so a sample is enough here.
        constexpr std::uint64_t kUnwatchedEvery = 16;
        const bool all_plays = feed_.is_file || chunk_ % kUnwatchedEvery == 0;
        const Comparison::Play play = all_plays ? kWatchedAndNot : kWatched;
        return compare_steps(games_, first_game_of(chunk_, plan_),
                             plan_.is_quick ? kAsNeeded : play);
    }

  private:
    const GameFeed& feed_ = std::get<GameFeed>(plan_.feed);
    std::vector<Game> games_;
    std::uint64_t chunk_ = 0;
};

bool ends(const AgreementPlan& plan, const Agreement& so_far) {
    return !plan.keep_going && !so_far.findings.empty();
}

Agreement play_stored_games(const AgreementPlan& plan, Checker& checker, const Stop& stop) {
    using enum Comparison::Play;
    const bool has_whole_calls = any_has(&Traits::plays_together, plan.subjects);
    Agreement played;
    for (std::span<const Game> games : plan.stored_games) {
        // A failure that needs earlier games was shrunk on an engine that had played no others.
        if (games.size() > 1) checker.restart();
        for (std::uint64_t chunk = 0; !games.empty() && !ends(plan, played) && !stop.requested();
             ++chunk) {
            const std::size_t size =
                std::min(games.size(), has_whole_calls ? kChunkGames : size_of(chunk, plan));
            played += checker.compare_steps(games.first(size), played.tally.games,
                                            plan.is_quick ? kAsNeeded : kWatchedAndNot);
            games = games.subspan(size);
        }
    }
    for (Finding& finding : played.findings) finding.origin.stored = true;
    played.tally = {.stored_games = played.tally.games};
    checker.count_as_stored();
    return played;
}

/// Adds to `result`, with one job for each checker.
void play_feed(const AgreementPlan& plan, std::span<const std::unique_ptr<Checker>> checkers,
               Agreement& result, const Stop& stop) {
    const Stopwatch stopwatch;
    const auto* const feed = std::get_if<GameFeed>(&plan.feed);
    const bool is_file = feed != nullptr && feed->is_file;
    std::atomic<bool> is_ending = false;
    const auto begin = [&](int job, std::uint64_t chunk) -> std::function<Agreement()> {
        const bool is_late = first_game_of(chunk, plan) >= plan.fewest_games && plan.time &&
                             stopwatch.elapsed() >= *plan.time;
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
}

void confirm(Finding& finding, const AgreementPlan& plan) {
    const Game game = games_of(finding.input).at(finding.evidence.game);
    if (line_of(outcome_of(game)) != finding.evidence.expected.output ||
        Comparison({reference_engine(), plan.subjects.front()}).test({&game, 1}))
        throw std::logic_error(
            "our own engines disagree, so nobody is accused. Please report this game: " +
            text_of({&game, 1}));
    finding.conditions.oracle = reference_engine()->id.name;
}

/// A test cuts its games into calls anew, so a failure that needs its very call would not show.
void try_call_alone(Finding& finding, const Test& test, const Stop& stop) {
    const std::vector<Game> games = games_of(finding.input);
    auto alone = test(text_of(std::span(games).subspan(finding.evidence.before_call)), Wait::kFull);
    if (!alone || alone->signature != finding.signature || stop.requested()) return;
    alone->origin = finding.origin;
    finding = *alone;
}

}  // namespace

Subjects quick_line_up(const Subjects& all) {
    Subjects chosen{engine_named(all, "batch")};
    std::ranges::copy_if(all, std::back_inserter(chosen),
                         [](const auto& subject) { return !subject->id.file.empty(); });
    return chosen;
}

GameFeed generated_feed(const Generator& generator, Share share) {
    return {[generator, share](std::uint64_t first, std::span<Game> room) {
        const std::size_t made = share.size_from(first, room.size());
        for (std::size_t i = 0; i < made; ++i)
            generator.make(share.index_of(first + i), room[i],
                           room.first(share.shards == 1 ? i : 0));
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

Agreement search(const AgreementPlan& plan, const Stop& stop) {
    std::vector<std::unique_ptr<Checker>> checkers(plan.jobs);
    for (auto& checker : checkers)
        checker = std::holds_alternative<GameFeed>(plan.feed) ? std::make_unique<StepChecker>(plan)
                                                              : bulk_checker(plan);
    const Seconds before = processor_time();
    Agreement result = play_stored_games(plan, *checkers.front(), stop);
    if (!ends(plan, result)) play_feed(plan, checkers, result, stop);
    result.processor_time += processor_time() - before;
    result.efforts.resize(plan.subjects.size());
    for (const auto& checker : checkers)
        for (std::size_t i = 0; const Effort& effort : checker->efforts())
            result.efforts[i++] += effort;
    return result;
}

void minimise_findings(const AgreementPlan& plan, Agreement& agreement, const Stop& stop) {
    for (Finding& finding : agreement.findings) {
        if (plan.is_quick) confirm(finding, plan);
        const bool is_known =
            std::ranges::count(plan.known_symptoms, finding.signature.symptom()) > 0;
        if (is_known && finding.evidence.before_call == 0) continue;
        const Subjects pair{plan.is_quick ? reference_engine() : plan.subjects.front(),
                            subject_of(finding.conditions, plan.subjects)};
        const Test test =
            comparison_test(pair, plan.instruction_set, locating(plan.limits), finding.signature);
        if (finding.evidence.before_call > 0) try_call_alone(finding, test, stop);
        if (!is_known)
            finding = minimise_and_replay(finding, test, budget_for(finding.conditions), stop);
    }
}

Agreement run_agreement(const AgreementPlan& plan, const Stop& stop) {
    Agreement result = search(plan, stop);
    minimise_findings(plan, result, stop);
    return result;
}

}  // namespace ruins::harness
