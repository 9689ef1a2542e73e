// The hunt, the diagnosis and the shrinking, on solutions that need no compiler and no clock.
#include "fuzz/judge/check.hpp"

#include <gtest/gtest.h>

#include "fuzz/games/legality.hpp"
#include "fuzz/judge/games.hpp"
#include "props/support/arbitrary.hpp"
#include "reference/dfs.hpp"

namespace ruins::judge {
namespace {

using Behaviour = std::function<judge::Run(const Game&)>;

struct Fake : Solution {
    explicit Fake(Behaviour given) : behaviour(std::move(given)) {}

    Run run(int /*job*/, std::string_view input, const Limits& /*limits*/) override {
        return behaviour(parse(input));
    }

    Behaviour behaviour;
};

Run printing(const std::string& output) { return {{.read_input = true}, output, ""}; }
Run right(const Game& game) { return printing(to_text(play(game))); }
Run ending(Exit::Cause cause) { return {{cause, 6}, "", ""}; }

Behaviour playing_by(const reference::Rules& rules, Seconds time = {}) {
    return [=](const Game& game) {
        Outcome outcome;
        reference::play_dfs({&game, 1}, {{&outcome, 1}}, rules);
        judge::Run run = printing(to_text(outcome));
        run.exit.time = time;
        return run;
    };
}

CheckResult check_of(const Behaviour& behaviour, int jobs = 1, const Stop& stop = {}) {
    return check({std::make_unique<Fake>(behaviour)},
                 {.seed = 1, .games = 200, .limits = {Seconds(2), 1 << 30}, .jobs = jobs}, stop);
}

TEST(Check, ClearsARightSolutionAfterAllItsGames) {
    int runs = 0;
    const CheckResult result = check_of([&](const Game& game) {
        EXPECT_TRUE(harness::is_legal(game));
        EXPECT_EQ(game, hunting_game(1, runs++));
        return right(game);
    });
    EXPECT_EQ(result.verdict, Verdict::kAgrees);
    EXPECT_EQ(result.games, 200U);
    EXPECT_EQ(runs, 200);
}

TEST(Check, StopsAtTheLowestNumberedFailureOnAnyNumberOfJobs) {
    const Behaviour behaviour = [](const Game& game) {
        const bool fails =
            game.board == hunting_game(1, 90).board || game.board == hunting_game(1, 91).board;
        return fails ? printing("0") : right(game);
    };
    for (const int jobs : {1, 4}) EXPECT_EQ(check_of(behaviour, jobs).games, 91U);
}

TEST(Check, ForgivesATimeoutThatDoesNotHappenAgain) {
    int runs = 0;
    const auto stalling = [&](const Game& game) {
        return ++runs == 7 ? ending(Exit::Cause::kTime) : right(game);
    };
    const CheckResult result = check_of(stalling);
    EXPECT_EQ(result.verdict, Verdict::kAgrees);
    EXPECT_EQ(result.games, 200U);
}

TEST(Check, NamesAMistakeAndShrinksToTheSmallestLegalGame) {
    const CheckResult result = check_of(playing_by({.choice = {.angles_tried = 2}}));
    ASSERT_TRUE(result.diagnosis);
    EXPECT_EQ(result.diagnosis->model.names(), Words{"no-270"});
    EXPECT_TRUE(harness::is_legal(result.counterexample->game));
    EXPECT_EQ(harness::numbers_in(result.counterexample->game), 37);
}

TEST(Check, GivesTheSameCounterexampleOnAnyMachine) {
    const reference::Rules unknown{.faults = {.waves_in_turn = 3}};
    const CheckResult quick = check_of(playing_by(unknown, Seconds(0.001)));
    const CheckResult slow = check_of(playing_by(unknown, Seconds(1.5)), 3);
    EXPECT_FALSE(quick.diagnosis);
    EXPECT_EQ(quick.counterexample->game, slow.counterexample->game);
}

TEST(Check, KeepsTheVerdictWhileShrinking) {
    const CheckResult result = check_of([](const Game& game) {
        if (game.wall_size < 15) return printing("0");
        return game.turn_limit > 3 ? ending(Exit::Cause::kSignal) : right(game);
    });
    EXPECT_EQ(result.verdict, Verdict::kCrash);
    EXPECT_EQ(result.counterexample->game.turn_limit, 4);
}

TEST(Check, SpendsFewRunsOnASolutionThatHangs) {
    int runs = 0;
    EXPECT_EQ(check_of([&](const Game&) { return ++runs, ending(Exit::Cause::kTime); }).verdict,
              Verdict::kTimeout);
    EXPECT_LE(runs, 50);
}

TEST(Check, SeesASolutionThatChangesItsAnswer) {
    int runs = 0;
    const CheckResult result =
        check_of([&](const Game&) { return printing(std::to_string(--runs)); });
    EXPECT_EQ(result.verdict, Verdict::kNondeterministic);
    EXPECT_NE(result.second_opinion->run.output, result.counterexample->run.output);
}

TEST(Check, EndsWhenItIsToldTo) {
    Stop stop;
    int runs = 0;
    const CheckResult result = check_of(
        [&](const Game& game) {
            if (++runs == 5) stop.signal = 2;
            return right(game);
        },
        1, stop);
    EXPECT_TRUE(result.interrupted);
    EXPECT_EQ(result.games, 5U);
}

}  // namespace
}  // namespace ruins::judge
