// Telling bugs apart, going on past them, and choosing the game that shows one.
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <set>

#include "fuzz/base/errors.hpp"
#include "fuzz/compare/agreement.hpp"
#include "fuzz/finding/minimise.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/process.hpp"
#include "fuzz/report/finding_report.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::harness {
namespace {

using Symptoms = std::set<std::string>;

std::shared_ptr<Subject> plant(std::string_view name) {
    return planted(find_named(reference::catalogue(), name, "mistake"));
}

Agreement keep_going(AgreementPlan plan) {
    plan.keep_going = true;
    return run_agreement(plan);
}

Symptoms symptoms_in(const Agreement& agreement) {
    Symptoms symptoms;
    for (const Finding& finding : agreement.findings) symptoms.insert(finding.signature.symptom());
    return symptoms;
}

/// The simd engine, with `spoil(board, outcome, trace)` after each game. Unwatched, the trace is
/// empty.
std::shared_ptr<Subject> simd_with(auto spoil) {
    return props::spoilt(props::engine_named("simd"),
                         [spoil](const auto& batch, const auto& results) {
                             Trace none;
                             for (std::size_t i = 0; i < results.outcomes.size(); ++i)
                                 spoil(batch.packed.games[i].board, results.outcomes[i],
                                       results.traces.empty() ? none : results.traces[i]);
                         });
}

TEST(Symptom, NamesTheStageThatAMistakeBreaks) {
    const std::vector<Game> games = Generator(1).first(60);
    for (const std::string symptom :
         {"tie-row-first:tie", "no-270:move", "no-chain:relics", "wall-reset:refill",
          "no-stop:stop", "dead-turn-zero:outcome"}) {
        const Subjects pair{props::engine_named("scalar"),
                            plant(symptom.substr(0, symptom.find(':')))};
        Symptoms seen;
        Comparison comparison(pair);
        for (const auto& [game, found] : comparison.run_all(games))
            seen.insert(comparison.signature_of(found).symptom());
        EXPECT_TRUE(seen.contains(symptom)) << symptom << " among " << testing::PrintToString(seen);
    }
}

TEST(KeepGoing, PlaysEveryGameAndShrinksOnlyWhatIsNotKnown) {
    const Subjects engines{props::engine_named("scalar"), plant("tie-row-first"),
                           plant("wall-reset")};
    const Agreement agreement = keep_going({.subjects = engines,
                                            .feed = generated_feed(Generator(1), {100}),
                                            .known_symptoms = {"wall-reset:refill"}});
    EXPECT_EQ(agreement.tally.games, 100U);
    EXPECT_GT(agreement.tally.failing_games, 2U);
    EXPECT_EQ(symptoms_in(agreement), (Symptoms{"tie-row-first:tie", "wall-reset:refill"}));
    for (const Finding& finding : agreement.findings) {
        const bool is_known = finding.signature.symptom() == "wall-reset:refill";
        const Game game = games_of(finding.input).at(finding.evidence.game);
        EXPECT_EQ(game == Generator(1)(finding.origin.game), is_known);
        EXPECT_EQ(finding.tried == 0, is_known);
    }
}

TEST(KeepGoing, ACommonBugDoesNotCostAnotherTheGamesThatItNeeds) {
    const auto spoil = [](const GameBatch&, const Results& results) {
        for (std::size_t i = 0; i < results.traces.size(); ++i)
            results.traces[i][i == 7 ? 1 : 0].board[0] ^= 1;
    };
    const Agreement agreement = keep_going(
        {{props::engine_named("scalar"), props::spoilt(props::engine_named("simd"), spoil)},
         generated_feed(Generator(1), {20})});
    const Finding& in_lane_seven = agreement.findings.at(1);
    EXPECT_EQ(games_of(in_lane_seven.input).size(), 8U);
    EXPECT_FALSE(in_lane_seven.is_flaky());
}

TEST(KeepGoing, InBulkACommonBugNeitherHidesARareOneNorKeepsTheReferenceBusy) {
    Subjects engines = bulk_line_up(props::engines());
    engines[1] = simd_with([](const detail::Bitboard& board, Outcome& outcome, Trace& trace) {
        const bool common = board[0] % 16 == 0;
        if (outcome.turns == 0 || (!common && board[0] % 1009 != 1)) return;
        ++outcome.scores[0];
        if (!trace.empty()) trace[common ? 1 : 0].board[0] ^= 1;
    });
    const Agreement agreement = keep_going({.subjects = engines,
                                            .feed = BulkFeed{1, {50'000}},
                                            .known_symptoms = {"simd:refill", "simd:rotation"}});
    EXPECT_EQ(symptoms_in(agreement), (Symptoms{"simd:refill", "simd:rotation"}));
    EXPECT_EQ(agreement.tally.games, 50'000U);
    EXPECT_GT(agreement.tally.failing_games, 1000U);
    EXPECT_LT(agreement.tally.games_against_reference, 100U);
}

TEST(ClearestExample, IsLegalAndChangesTheAnswerThoughTheFailingGameWasNeither) {
    const Subjects pair{props::engine_named("scalar"), plant("tie-row-first")};
    const harness::Test test = comparison_test(pair, detail::best_instruction_set());
    for (Game game : Generator(1).first(100)) {
        game.turn_limit = 1;
        game.wall_size = 0;
        const auto found = test(to_text(game), Wait::kFull);
        if (!found) continue;
        ASSERT_FALSE(found->evidence.shows_in_answer());
        const Finding example = minimise(*found, test, {});
        EXPECT_TRUE(is_legal(parse(example.input)));
        EXPECT_TRUE(example.evidence.shows_in_answer());
        return;
    }
    FAIL() << "no game has a tie on its first turn";
}

void expect_agreement_with_wrong_steps() {
    props::expect_no_finding(comparison_test(
        {props::engine_named("scalar"), simd_with([](const auto&, Outcome&, Trace& trace) {
             if (!trace.empty()) ++trace[0].wall_used;
         })},
        detail::best_instruction_set()));
}

TEST(ClearestExample, APropertySaysWhenNoAnswerChanges) {
    const Stop stop;
    const os::WatchedDirectory findings(stop);
    const std::string before = os::setting("XDG_STATE_HOME");
    setenv("XDG_STATE_HOME", findings.path().c_str(), 1);
    EXPECT_NONFATAL_FAILURE(expect_agreement_with_wrong_steps(), "finding.json");
    setenv("XDG_STATE_HOME", before.c_str(), 1);
    Finding finding =
        finding_from(os::read_file(os::findings_under(findings.path()).at(0), SIZE_MAX));
    EXPECT_FALSE(finding.evidence.shows_in_answer());
    const auto caveats = [&] { return report::finding_page(finding).paragraphs.front(); };
    EXPECT_NE(caveats(), "");
    EXPECT_TRUE(report::describe(finding).ends_with(caveats()));
    finding.evidence.got.output += " 3";
    EXPECT_EQ(caveats(), "");
}

}  // namespace
}  // namespace ruins::harness
