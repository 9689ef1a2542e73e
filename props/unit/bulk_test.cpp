// The bulk comparison, and the rounds of the step comparison.
#include <gtest/gtest.h>

#include "fuzz/compare/agreement.hpp"
#include "fuzz/games/bulk_games.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::harness {
namespace {

/// The line-up of the bulk comparison, with `spoil(games, i, outcome)` after each play of batch.
Subjects with_fault(auto spoil) {
    Subjects engines = bulk_line_up(props::engines());
    engines.back() = props::spoilt(engines.back(), [spoil](const auto& batch, const auto& results) {
        for (std::size_t i = 0; i < results.outcomes.size(); ++i)
            spoil(batch.packed.games, i, results.outcomes[i]);
    });
    return engines;
}

Agreement in_bulk(const Subjects& engines, Share share, int jobs = 1) {
    return run_agreement({engines, BulkFeed{1, share}, jobs});
}

TEST(Bulk, ItsGamesAreQuietAndEndInEveryWay) {
    const BulkGames source(1);
    Census census(kSituations);
    int most_turns = 0;
    for (std::uint64_t index = 0; index < 100'000; ++index) {
        const Game game = source.unpacked(source(index));
        const auto [outcome, trace] = playthrough_of(game, *fastest_engine());
        count_in(census, situations_in(game, outcome, trace));
        most_turns = std::max(most_turns, outcome.turns);
    }
    EXPECT_EQ(census[kStartingRelic], 0U);
    for (const Situation wanted :
         {kExhaustedWall, kDeadTurnOne, kDeadTurnTwo, kWallUsedUp, kBigWave, kLongChain})
        EXPECT_GT(census[wanted], 0U) << situation_name(wanted);
    EXPECT_GT(most_turns, kMaxLegalTurns);
}

TEST(Bulk, ShardsShareOutTheGamesAndTheSample) {
    const Subjects engines = bulk_line_up(props::engines());
    const Agreement whole = in_bulk(engines, {100'000});
    Tally sum;
    for (std::uint64_t shard = 0; shard < 3; ++shard)
        sum += in_bulk(engines, {100'000, shard, 3}, 2).tally;
    EXPECT_TRUE(whole.findings.empty());
    EXPECT_EQ(sum.games, 100'000U);
    EXPECT_EQ(sum.turns, whole.tally.turns);
    EXPECT_EQ(sum.turns_against_reference, whole.tally.turns_against_reference);
    EXPECT_GT(sum.turns_against_reference, 100U);
    EXPECT_LT(sum.turns_against_reference, sum.turns / 100);
}

TEST(Bulk, ARareFaultIsBlamedAndShrunkTheSameOnAnyNumberOfJobs) {
    const Subjects engines = with_fault([](auto games, std::size_t i, Outcome& outcome) {
        if ((games[i].board[0] & 0x3FFF) == 0x2AAA && outcome.turns > 0) ++outcome.scores[0];
    });
    const Finding one = in_bulk(engines, {1'000'000}).findings.at(0);
    const Finding four = in_bulk(engines, {1'000'000}, 4).findings.at(0);
    EXPECT_GT(one.origin.game, 32U);
    EXPECT_EQ(one.origin.game, four.origin.game);
    EXPECT_EQ(one.input, four.input);
    EXPECT_EQ(one.signature.subject, "batch");
    EXPECT_EQ(parse(one.input).turn_limit, 1);
    EXPECT_TRUE(Comparison(engines).test(games_of(one.input)));
}

TEST(Bulk, AFaultThatNeedsOtherGamesIsSavedWithThem) {
    const Subjects engines = with_fault([](auto, std::size_t i, Outcome& outcome) {
        if (i == 700) outcome = {1, Ending::kTurnLimit, {1}};
    });
    const Finding finding = in_bulk(engines, {1000}).findings.at(0);
    EXPECT_EQ(finding.origin.game, 700U);
    EXPECT_FALSE(finding.is_flaky());
    EXPECT_TRUE(Comparison(engines).test(games_of(finding.input)));
}

TEST(Bulk, TheSampleSeesAFaultThatTheEnginesShare) {
    Subjects engines = bulk_line_up(props::engines());
    for (auto& engine : std::span(engines).subspan(1))
        engine = props::spoilt(engine, [](const GameBatch&, const Results& results) {
            if (results.outcomes.size() > 1)
                for (Outcome& outcome : results.outcomes) ++outcome.scores[0];
        });
    EXPECT_FALSE(in_bulk(engines, {1000}).findings.empty());
}

TEST(Comparison, PlaysGamesThatBeginWithARelicApart) {
    std::set<bool> kinds_seen;
    const auto watcher =
        props::spoilt(fastest_engine(), [&](const GameBatch& batch, const Results&) {
            std::set<bool> kinds;
            for (const auto& game : batch.packed.games) kinds.insert(relics_on(game.board) != 0);
            EXPECT_LE(kinds.size(), 1U);
            kinds_seen.merge(kinds);
        });
    const Agreement agreement =
        run_agreement({{watcher}, generated_feed(Generator(1, kMix, true), {2000})});
    EXPECT_EQ(kinds_seen.size(), 2U);
    EXPECT_EQ(agreement.tally.games, 2000U);
    EXPECT_EQ(agreement.tally.turns_against_reference, 0U);
}

}  // namespace
}  // namespace ruins::harness
