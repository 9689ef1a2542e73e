// Telling bugs apart, going on past them, and choosing the game that shows one.
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <set>

#include "fuzz/base/named.hpp"
#include "fuzz/compare/agreement.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/files.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::harness {
namespace {

using Symptoms = std::set<std::string>;

Engine plant(std::string_view name) {
    return planted(find_named(reference::catalogue(), name, "mistake"));
}

Agreement keep_going(AgreementPlan plan) {
    plan.at_finding = AtFinding::kKeepGoing;
    return run_agreement(plan);
}

Symptoms symptoms_in(const Agreement& agreement) {
    Symptoms symptoms;
    for (const Finding& finding : agreement.findings) symptoms.insert(finding.symptom);
    return symptoms;
}

/// The simd engine, with `spoil(board, outcome, trace)` after each game. Unwatched, the trace is
/// empty.
Engine simd_with(auto spoil) {
    Engine engine = props::engine_named("simd");
    engine.play = [spoil, play = engine.play](const GameBatch& batch, const Results& results) {
        play(batch, results);
        Trace none;
        for (std::size_t i = 0; i < results.outcomes.size(); ++i)
            spoil(batch.packed.games[i].board, results.outcomes[i],
                  results.traces.empty() ? none : results.traces[i]);
    };
    return engine;
}

TEST(Symptom, NamesTheStageThatAMistakeBreaks) {
    const std::vector<Game> games = Generator(1).first(60);
    for (const std::string symptom :
         {"tie-row-first:tie", "no-270:move", "no-chain:relics", "wall-reset:refill",
          "no-stop:stop", "dead-turn-zero:outcome"}) {
        const Engines pair{props::engine_named("scalar"),
                           plant(symptom.substr(0, symptom.find(':')))};
        Symptoms seen;
        for (const auto& [game, found] : Comparison(pair).run_all(games))
            seen.insert(symptom_of(found, pair));
        EXPECT_TRUE(seen.contains(symptom)) << symptom << " among " << testing::PrintToString(seen);
    }
}

TEST(KeepGoing, PlaysEveryGameAndShrinksOnlyWhatIsNotKnown) {
    const Engines engines{props::engine_named("scalar"), plant("tie-row-first"),
                          plant("wall-reset")};
    const Agreement agreement = keep_going({.engines = engines,
                                            .feed = generated_feed(Generator(1), 100),
                                            .known_symptoms = {"wall-reset:refill"}});
    EXPECT_EQ(agreement.tally.games, 100U);
    EXPECT_GT(agreement.tally.failing_games, 2U);
    EXPECT_EQ(symptoms_in(agreement), (Symptoms{"tie-row-first:tie", "wall-reset:refill"}));
    for (const Finding& finding : agreement.findings) {
        EXPECT_EQ(finding.known, finding.symptom == "wall-reset:refill");
        const Game& game = finding.games[finding.disagreement.game];
        EXPECT_EQ(to_text(game) == to_text(Generator(1)(finding.number)), finding.known);
    }
}

TEST(KeepGoing, InBulkACommonBugNeitherHidesARareOneNorKeepsTheReferenceBusy) {
    Engines engines = bulk_line_up(props::engines());
    engines[1] = simd_with([](const detail::Bitboard& board, Outcome& outcome, Trace& trace) {
        const bool common = board[0] % 16 == 0;
        if (outcome.turns == 0 || (!common && board[0] % 1009 != 1)) return;
        ++outcome.scores[0];
        if (!trace.empty()) trace[common ? 1 : 0].board[0] ^= 1;
    });
    const Agreement agreement = keep_going({.engines = engines,
                                            .feed = BulkFeed{1, {50'000}},
                                            .known_symptoms = {"simd:refill", "simd:rotation"}});
    EXPECT_EQ(symptoms_in(agreement), (Symptoms{"simd:refill", "simd:rotation"}));
    EXPECT_EQ(agreement.tally.games, 50'000U);
    EXPECT_GT(agreement.tally.failing_games, 1000U);
    EXPECT_LT(agreement.tally.games_against_reference, 100U);
}

TEST(ClearestExample, IsLegalAndChangesTheAnswerThoughTheFailingGameWasNeither) {
    const Engines pair{props::engine_named("scalar"), plant("tie-row-first")};
    Comparison comparison(pair);
    for (Game game : Generator(1).first(100)) {
        game.turn_limit = 1;
        game.wall_size = 0;
        const auto found = comparison.run(game);
        if (!found) continue;
        ASSERT_FALSE(found->changes_output());
        const auto example = clearest_example(game, *found, pair, detail::best_instruction_set());
        ASSERT_TRUE(example);
        EXPECT_TRUE(is_legal(example->game));
        EXPECT_TRUE(example->disagreement.changes_output());
        return;
    }
    FAIL() << "no game has a tie on its first turn";
}

void expect_agreement_with_wrong_steps() {
    props::expect_agreement(
        props::playable_games(),
        {props::engine_named("scalar"), simd_with([](const auto&, Outcome&, Trace& trace) {
             if (!trace.empty()) ++trace[0].wall_used;
         })});
}

TEST(ClearestExample, APropertySaysWhenNoAnswerChanges) {
    const os::TemporaryDirectory findings;
    const std::string before = os::setting("XDG_STATE_HOME");
    setenv("XDG_STATE_HOME", findings.path().c_str(), 1);
    EXPECT_NONFATAL_FAILURE(expect_agreement_with_wrong_steps(), "No legal game was found");
    setenv("XDG_STATE_HOME", before.c_str(), 1);
}

}  // namespace
}  // namespace ruins::harness
