// Every engine, in every compiled form, agrees with the reference on every step.
#include <gtest/gtest.h>

#include "fuzz/compare/agreement.hpp"
#include "fuzz/games/construction.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/report/finding_report.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::props {
namespace {

TEST(Agreement, OnEveryStep) {
    const auto line_up = harness::line_up(engines(), "reference", os::setting("RUINS_PLANT"));
    expect_no_finding(comparison_test(line_up, os::chosen_instruction_set()));
}

/// The reference, then the bitboard engines in the form for `target`.
harness::Comparison against_reference(const detail::InstructionSet& target) {
    harness::Subjects engines = harness::line_up(harness::engines_for(target), "scalar");
    engines.insert(engines.begin(), harness::reference_engine());
    return harness::Comparison(engines, target);
}

TEST(Agreement, OnEveryTargetWithAndWithoutPdep) {
    // More games than the widest round holds, so that finished ones are replaced. One illegal game
    // takes a whole round off the circuit for quiet boards, so the legal ones are kept apart.
    for (const bool playable : {false, true}) {
        const std::vector<Game> games = harness::Generator(1, harness::kMix, playable).first(1300);
        for (const detail::InstructionSet& target : detail::runnable_instruction_sets()) {
            harness::Comparison comparison = against_reference(target);
            if (const auto found = comparison.test(games))
                ADD_FAILURE() << target.name << '\n'
                              << games[found->evidence.game]
                              << report::describe_failure(*found, true);
        }
    }
}

TEST(Agreement, OnTheLongestGamesAndEveryWallSize) {
    std::vector<Game> games;
    const harness::Generator generator(2, "full");
    for (int size = 0; size <= kMaxWall; ++size) {
        games.push_back(generator(size));
        games.back().turn_limit = size % 16 == 0 || size > kMaxWall - 40 ? kMaxTurns : 3;
        games.back().wall_size = 0;
        Random random(size);
        harness::extend_wall(games.back(), size, random, size > kMaxWall - 20 ? 3 : kColours);
    }
    harness::Comparison comparison = against_reference(detail::best_instruction_set());
    if (const auto found = comparison.test(games))
        FAIL() << games[found->evidence.game] << report::describe_failure(*found, true);
    int most_turns = 0;
    std::size_t furthest = 0;
    for (std::size_t i = 0; i < games.size(); ++i) {
        most_turns = std::max(most_turns, comparison.outcome(i).turns);
        if (!comparison.trace(i).empty())
            furthest = std::max<std::size_t>(furthest, comparison.trace(i).back().wall_used);
    }
    EXPECT_EQ(most_turns, kMaxTurns);
    EXPECT_GT(furthest, 992U) << "no game reads the wall's last window";
}

/// The simd engine, with `spoil` applied to its results for each game.
std::shared_ptr<harness::Subject> each_spoilt(auto spoil) {
    const auto spoil_each = [spoil](const harness::GameBatch& batch,
                                    const harness::Results& results) {
        for (std::size_t i = 0; i < batch.games.size(); ++i)
            spoil(i, results.outcomes[i], results.traces.empty() ? nullptr : &results.traces[i]);
    };
    return spoilt(engine_named("simd"), spoil_each, "spoilt");
}

TEST(Comparison, SeesEachPartOfAStepAndOfAnOutcome) {
    using harness::Trace;
    const Game game = harness::Generator(3, "full")(0);
    const auto noticed = [&](void (*spoil)(Outcome&, Trace*)) {
        const auto engine = each_spoilt([=](std::size_t, Outcome& o, Trace* t) { spoil(o, t); });
        return harness::Comparison({engine_named("scalar"), engine}).test({&game, 1}).has_value();
    };
    EXPECT_FALSE(noticed([](Outcome&, Trace*) {}));
    EXPECT_TRUE(noticed([](Outcome&, Trace* t) {
        if (t) ++t->front().move.row;
    }));
    EXPECT_TRUE(noticed([](Outcome&, Trace* t) {
        if (t) t->back().vanished ^= 1;
    }));
    EXPECT_TRUE(noticed([](Outcome&, Trace* t) {
        if (t) t->back().board[2] ^= 1;
    }));
    EXPECT_TRUE(noticed([](Outcome&, Trace* t) {
        if (t) ++t->back().wall_used;
    }));
    EXPECT_TRUE(noticed([](Outcome&, Trace* t) {
        if (t) t->pop_back();
    }));
    EXPECT_TRUE(noticed([](Outcome& o, Trace*) { o.ending = Ending::kWallExhausted; }));
    EXPECT_TRUE(noticed([](Outcome& o, Trace* t) {
        if (!t) ++o.scores[0];
    }));
}

TEST(Comparison, SeesAnEngineThatWritesNothing) {
    const auto idle = harness::make_engine({"idle"}, [](const auto& batch, const auto& results) {
        if (!results.traces.empty()) engine_named("simd")->play(batch, results, {});
    });
    EXPECT_TRUE(
        harness::Comparison({engine_named("scalar"), idle}).test(harness::Generator(4).first(1)));
}

TEST(Comparison, HoldsAnEngineWithoutStepsToItsOutcomes) {
    const Game game = harness::Generator(3, "full")(0);
    for (const int error : {0, 1}) {
        const auto inner = each_spoilt([=](std::size_t, Outcome& o, harness::Trace* t) {
            EXPECT_EQ(t, nullptr);
            o.scores[0] += error;
        });
        const auto silent = harness::make_engine(
            inner->id, [&](const auto& batch, const auto& to) { inner->play(batch, to, {}); },
            {.tells_steps = false});
        EXPECT_EQ(
            harness::Comparison({engine_named("scalar"), silent}).test({&game, 1}).has_value(),
            error != 0);
    }
}

TEST(Comparison, SurvivesACountOfTurnsOutOfRange) {
    for (const int turns : {-1, 101, 1 << 30}) {
        harness::Comparison comparison(
            {engine_named("scalar"),
             each_spoilt([=](std::size_t, Outcome& o, harness::Trace*) { o.turns = turns; })});
        for (int again = 0; again < 2; ++again)
            EXPECT_TRUE(comparison.test(harness::Generator(4).first(1)));
    }
}

TEST(Comparison, AQuickSearchAccusesNobodyIfItsOracleIsWrong) {
    const auto wrong = each_spoilt([](std::size_t, Outcome& o, harness::Trace*) { ++o.scores[0]; });
    harness::AgreementPlan plan{{wrong, engine_named("scalar")},
                                generated_feed(harness::Generator(5), {20})};
    plan.is_quick = true;
    EXPECT_THROW(harness::run_agreement(plan), std::logic_error);
    std::swap(plan.subjects[0], plan.subjects[1]);
    EXPECT_EQ(harness::run_agreement(plan).findings.at(0).conditions.oracle, "reference");
}

TEST(Comparison, KeepsTheOtherGamesThatAFailureNeeds) {
    const auto seventh_lane = each_spoilt(
        [](std::size_t i, Outcome& o, harness::Trace*) { o.scores[0] += i == 7 ? 1 : 0; });
    const auto agreement = harness::run_agreement(
        {{engine_named("scalar"), seventh_lane}, generated_feed(harness::Generator(5), {20})});
    EXPECT_EQ(agreement.findings.at(0).origin.game, 7U);
    EXPECT_EQ(harness::games_of(agreement.findings.at(0).input).size(), 8U);
}

}  // namespace
}  // namespace ruins::props
