// The probes, and the stages that they give to mistakes that have no name.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "fuzz/base/text.hpp"
#include "fuzz/games/shrinker.hpp"
#include "fuzz/games/situations.hpp"
#include "fuzz/report/check_report.hpp"
#include "fuzz/subject/engines.hpp"
#include "props/unit/contestant.hpp"
#include "props/unit/fake_solution.hpp"
#include "props/unit/messages.hpp"
#include "reference/dfs.hpp"

namespace ruins::check {
namespace {

using props::Slip;
using enum Slip;

int best_moves(const Game& game) {
    const auto trials = reference::try_moves(game);
    const int best = std::ranges::max(trials, {}, &reference::Trial::value).value;
    return static_cast<int>(std::ranges::count(trials, best, &reference::Trial::value));
}

TEST(Probes, AreLegalAndNeedOnlyTheRulesOfTheirLevel) {
    for (const Level level : kLevels) {
        for (const Game& game : probes(level)) {
            SCOPED_TRACE(to_text(game));
            ASSERT_TRUE(harness::is_legal(game));
            const auto [outcome, trace] = harness::playthrough_of(game);
            EXPECT_EQ(game.turn_limit > 1, level >= Level::kTurns);
            EXPECT_EQ(outcome.ending == Ending::kDeadTurn, level == Level::kStop);
            EXPECT_TRUE(level > Level::kWaves || (trace.size() > 2) == (level == Level::kWaves));
            const auto turns = harness::resumptions(game);
            for (const Game& turn : std::span(turns).first(outcome.turns))
                EXPECT_EQ(best_moves(turn) > 1, level == Level::kTies);
        }
    }
}

TEST(Probes, TryEachMoveWithTwinsThatReachTheSamePosition) {
    for (int rank = 0; rank < detail::kMoves; ++rank) {
        const Game& probe = probes(Level::kMoves).at(rank);
        const harness::Trace trace = harness::playthrough_of(probe).trace;
        EXPECT_EQ(trace[0].move, detail::move_of_rank(rank));
        EXPECT_GE(twins(probe).size(), 2U);
        for (const Game& twin : twins(probe)) {
            EXPECT_TRUE(harness::is_legal(twin));
            EXPECT_NE(harness::playthrough_of(twin).trace[0].move, trace[0].move);
            EXPECT_EQ(harness::playthrough_of(twin).trace[0].board, trace[0].board);
        }
    }
}

CheckResult check_with(Slip slip, const std::string& before = "") {
    return check_of([&](const Game& game) {
        return printing(before + props::Contestant::output(slip, to_text(game)));
    });
}

std::string stages_in(const CheckResult& result) {
    Words names;
    for (const Stage stage : result.cause.stages) names.emplace_back(name_of(stage));
    return fmt::format("{}", fmt::join(names, " "));
}

/// Where the probes cannot part them, several are named. The true one is always among them.
void expect_stages(const std::vector<std::pair<Slip, std::string>>& table) {
    for (const auto& [slip, stages] : table) {
        SCOPED_TRACE(static_cast<int>(slip));
        const CheckResult result = check_with(slip);
        EXPECT_EQ(result.verdict, Verdict::kWrongAnswer);
        EXPECT_EQ(names_in(result), Words{});
        EXPECT_EQ(stages_in(result), stages);
        EXPECT_TRUE(harness::is_legal(result.counterexample->game));
    }
}

TEST(StageTests, HasARightContestantToStartFrom) {
    EXPECT_EQ(check_with(kNone).verdict, Verdict::kAgrees);
}

TEST(StageTests, PlacesSlipsInTheMove) {
    expect_stages({{kHalfTurnMirrors, "move"},
                   {kThreeQuartersTransposes, "move"},
                   {kCornerNotMoved, "move relics"},
                   {kCentreSwapped, "move"},
                   {kSkipsLastSquare, "move"},
                   {kSkipsTopSquares, "move"},
                   {kTrialNotUndone, "move relics"},
                   {kTurnsInPlace, "move relics refill"},
                   {kAngleIsTurnNumber, "move"},
                   {kLastScoringMoveWins, "move relics"},
                   {kFirstScoringMoveWins, "move relics refill"},
                   {kAppliesAtLastCentre, "move"}});
}

TEST(StageTests, PlacesSlipsInFindingRelics) {
    expect_stages({{kScanSkipsFirstLines, "relics"},
                   {kScanSkipsLastLines, "relics"},
                   {kNeverEntersLastRow, "relics"},
                   {kNeverEntersFirstColumn, "relics"},
                   {kNeverGoesLeft, "move relics"},
                   {kNeverGoesUp, "relics refill"},
                   {kSizeIsDepth, "relics"},
                   {kNeedsFour, "move relics"},
                   {kCountsOneMore, "move relics"},
                   {kWrapsAround, "move relics refill"},
                   {kStopsAtFirstRelic, "move relics"},
                   {kIgnoresSevens, "relics"},
                   {kNeedsDepthOfThree, "relics"},
                   {kMarksOtherColours, "move relics"}});
}

TEST(StageTests, PlacesSlipsInTheRefill) {
    expect_stages({{kPiecesFall, "move relics refill"},
                   {kWallBackwards, "refill"},
                   {kWallSkipsOne, "refill"},
                   {kWallRestartsEachWave, "refill"},
                   {kTwoWavesAtMost, "refill"},
                   {kTopRowNotRefilled, "relics refill"},
                   {kOnlyLastWaveCounts, "refill"},
                   {kRefillsInSnake, "refill"}});
}

TEST(StageTests, PlacesSlipsInTies) {
    expect_stages({{kTieBySum, "ties"},
                   {kTieRowAgainstColumn, "ties"},
                   {kTieAnySmaller, "ties"},
                   {kTieKeepsOldAngle, "move ties"}});
}

TEST(StageTests, PlacesSlipsBetweenTurnsAndAtTheEnd) {
    expect_stages({{kScoreAccumulates, "carry"},
                   {kBoardNotKept, "carry"},
                   {kBestNotReset, "carry"},
                   {kWallSkipsEachTurn, "carry"},
                   {kOneTurnTooFew, "carry stop"},
                   {kOneTurnTooMany, "carry stop"},
                   {kDeadTurnPrintsMinusOne, "stop"},
                   {kDeadTurnRepeatsMove, "stop"},
                   {kDeadTurnPrintsNothingAtAll, "stop"}});
}

TEST(StageTests, GivesNoStageToACrashExceptOnADeadTurn) {
    const auto crashing_if = [](auto when) {
        return check_of(
            [=](const Game& game) { return when(game) ? ending(Kind::kCrash) : right(game); });
    };
    EXPECT_EQ(stages_in(crashing_if([](const Game&) { return true; })), "");
    EXPECT_EQ(stages_in(crashing_if([](const Game& game) { return game.turn_limit > 2; })), "");
    EXPECT_EQ(stages_in(crashing_if(
                  [](const Game& game) { return play(game).ending == Ending::kDeadTurn; })),
              "stop");
    EXPECT_EQ(stages_in(check_of([](const Game&) { return printing(""); })), "");
}

TEST(StageTests, SeesThroughOtherTextOnlyWhereItCan) {
    const CheckResult words = check_with(kHalfTurnMirrors, "chosen\n");
    EXPECT_EQ(names_in(words), Words{"debug-prints"});
    EXPECT_EQ(stages_in(words), "move");
    const CheckResult numbers = check_with(kHalfTurnMirrors, "1 2 3\n4 5 6 7 8 9 10 11 12 ");
    EXPECT_EQ(names_in(numbers), Words{"debug-prints"});
    EXPECT_EQ(stages_in(numbers), "");
}

TEST(StageTests, DoesNotTakeOtherTextForAMistakeInTheRules) {
    for (const bool ends_with_first_wave : {false, true}) {
        const CheckResult result = check_of([=](const Game& game) {
            std::string text;
            for (const std::string& score : words_of(play(game)))
                text += "1 2 3 4 5\n" + score + '\n';
            return printing(text +
                            (ends_with_first_wave ? std::to_string(first_choice(game).score) : ""));
        });
        EXPECT_EQ(names_in(result), Words{"debug-prints"});
        EXPECT_EQ(stages_in(result), "");
        EXPECT_FALSE(result.cause.has_no_name);
    }
}

Placement placement_of(Slip slip) { return check_with(slip).cause.placement.value(); }

/// What is said between the count of wrong games and the example.
std::string remark_on(const Placement& placement) {
    const Words sentences = report::describe(placement, report::kEnglish);
    EXPECT_EQ(sentences.size(), placement.passed.size() + 3);
    return sentences.at(placement.passed.size() + 1);
}

TEST(StageTests, SaysWhichMovesAreWrong) {
    const Placement by_angle = placement_of(kAngleIsTurnNumber);
    for (const Attempt& attempt : by_angle.failed->right)
        EXPECT_LT(move_in(attempt), detail::kSquares);
    const Words sentences = split(' ' + remark_on(by_angle), ".");
    props::Wordings wordings;
    for (const int angle : {1, 2, 3}) {
        const std::string& sentence = sentences.at(angle - 1);
        EXPECT_TRUE(props::names_number(sentence, std::to_string(90 * angle))) << sentence;
        wordings.expect(angle == 1 ? "right" : "wrong", sentence);
    }
    EXPECT_EQ(numbers_after("(", remark_on(placement_of(kSkipsLastSquare))), std::vector{4});
}

TEST(StageTests, SaysWhichRelicsAreMissed) {
    using detail::rectangle;
    const std::array relics{
        rectangle(0, 1, 1, 3),                          // In the top row.
        rectangle(1, 0, 3, 1),                          // In the left column.
        rectangle(0, 2, 3, 1),                          // It only touches the top row.
        rectangle(4, 0, 1, 4),                          // Long, in the bottom row.
        rectangle(1, 1, 1, 2) | rectangle(2, 1, 1, 1),  // A scan meets its corner first.
        rectangle(1, 1, 1, 3) | rectangle(2, 2, 1, 1),  // A T.
    };
    for (const auto& [slip, expected] : {std::pair(kScanSkipsFirstLines, "xx...."),
                                         {kSizeIsDepth, "....xx"},
                                         {kNeedsDepthOfThree, "....x."}}) {
        const Placement placement = placement_of(slip);
        const report::RelicTrait* const trait = report::telling_trait(*placement.failed);
        ASSERT_NE(trait, nullptr) << expected;
        std::string holds;
        for (const detail::Cells relic : relics) holds += trait->holds(relic) ? 'x' : '.';
        EXPECT_EQ(holds, expected);
        EXPECT_NE(remark_on(placement).find(trait->english), std::string::npos);
    }
}

TEST(StageTests, SaysWhichTiesAreWrongAndWhichMoveWasTaken) {
    const Placement placement = placement_of(kTieRowAgainstColumn);
    const std::string remark = remark_on(placement);
    EXPECT_TRUE(props::names_number(remark, "0") && props::names_number(remark, "32")) << remark;
    const std::string taken = report::describe(detail::move_of_rank(placement.move_taken.value()));
    const std::string example = report::describe(placement, report::kEnglish).back();
    EXPECT_LT(example.find(taken), example.rfind(taken)) << "as a tied move, and as the one taken";
}

TEST(Story, SaysWhatSettlesATie) {
    props::Wordings wordings;
    for (const Game& game : probes(Level::kTies))
        wordings.expect(std::to_string(static_cast<int>(harness::tie_level(first_choice(game)))),
                        report::tell(game, report::kEnglish).turns.front().reason);
}

}  // namespace
}  // namespace ruins::check
