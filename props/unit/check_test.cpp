// The search, the diagnosis and the shrinking, on solutions that need no compiler and no clock.
#include "fuzz/check/check.hpp"

#include <gtest/gtest.h>

#include "fuzz/check/plan.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "props/support/arbitrary.hpp"
#include "props/unit/fake_solution.hpp"
#include "reference/dfs.hpp"

namespace ruins::check {
namespace {

Behaviour playing_by(const reference::Rules& rules, Seconds time = {}) {
    return [=](const Game& game) {
        Outcome outcome;
        reference::play_dfs({&game, 1}, {{&outcome, 1}}, rules);
        Played run = printing(to_text(outcome));
        run.time = time;
        return run;
    };
}

TEST(Check, ClearsARightSolutionAfterAllItsGames) {
    int runs = 0;
    const CheckResult result = check_of([&](const Game& game) {
        EXPECT_TRUE(harness::is_legal(game));
        EXPECT_EQ(game, search_game(1, runs++));
        return right(game);
    });
    EXPECT_EQ(result.verdict, Verdict::kAgrees);
    EXPECT_EQ(result.games, 200U);
    EXPECT_EQ(runs, 200);
}

TEST(Check, StopsAtTheLowestNumberedFailureOnAnyNumberOfJobs) {
    // A game may come more than once, and these two must not have come before.
    std::vector<Game> games;
    const auto is_new = [&](const Game& game) { return std::ranges::count(games, game) == 1; };
    while (games.size() < 90 || !std::all_of(games.end() - 2, games.end(), is_new))
        games.push_back(search_game(1, games.size()));
    const Behaviour behaviour = [&](const Game& game) {
        return std::count(games.end() - 2, games.end(), game) > 0 ? printing("0") : right(game);
    };
    for (const int jobs : {1, 4})
        EXPECT_EQ(check_of(behaviour, usual_plan(jobs)).games, games.size() - 1);
}

TEST(Check, ForgivesATimeoutThatDoesNotHappenAgain) {
    int runs = 0;
    const auto stalls_once = [&](const Game& game) {
        return ++runs == 7 ? ending(Kind::kTimeout) : right(game);
    };
    const CheckResult result = check_of(stalls_once);
    EXPECT_EQ(result.verdict, Verdict::kAgrees);
    EXPECT_EQ(result.games, 200U);
}

TEST(Check, NamesAMistakeAndShrinksToTheSmallestLegalGame) {
    const CheckResult result = check_of(playing_by({.choice = {.angles_tried = 2}}));
    ASSERT_TRUE(result.cause.diagnosis);
    EXPECT_EQ(result.cause.diagnosis->model.names(), Words{"no-270"});
    EXPECT_TRUE(harness::is_legal(result.counterexample->game));
    EXPECT_EQ(harness::numbers_in(result.counterexample->game), 37);
}

TEST(Check, GivesTheSameCounterexampleOnAnyMachine) {
    const reference::Rules unknown{.faults = {.waves_in_turn = 3}};
    const CheckResult quick = check_of(playing_by(unknown, Seconds(0.001)));
    const CheckResult slow = check_of(playing_by(unknown, Seconds(1.5)), usual_plan(3));
    EXPECT_FALSE(quick.cause.diagnosis);
    EXPECT_EQ(quick.counterexample->game, slow.counterexample->game);
}

TEST(Check, KeepsTheVerdictWhileShrinking) {
    const CheckResult result = check_of([](const Game& game) {
        if (game.wall_size < 15) return printing("0");
        return game.turn_limit > 3 ? ending(Kind::kCrash) : right(game);
    });
    EXPECT_EQ(result.verdict, Verdict::kCrash);
    EXPECT_EQ(result.counterexample->game.turn_limit, 4);
}

TEST(Check, SpendsFewRunsOnASolutionThatHangs) {
    int runs = 0;
    EXPECT_EQ(check_of([&](const Game&) { return ++runs, ending(Kind::kTimeout); }).verdict,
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

/// It behaves in one way in a reused process, and in another in a process of its own.
CheckResult check_reused(const Behaviour& reused, const Behaviour& apart,
                         const CheckPlan& plan = usual_plan()) {
    struct TwoWays : Fake {
        TwoWays(OnText usual, OnText restarted)
            : Fake(std::move(usual)), other(std::move(restarted)) {}

        Played play(const harness::GameBatch& batch, const harness::Results& results,
                    const Limits& limits) override {
            if (std::exchange(is_restarted, false)) return other.play(batch, results, limits);
            Played run = Fake::play(batch, results, limits);
            run.reused = true;
            return run;
        }
        void restart() override { is_restarted = true; }

        Fake other;
        bool is_restarted = false;
    };
    return check({std::make_shared<TwoWays>(fake(reused)->on_text, fake(apart)->on_text)}, plan);
}

TEST(Check, BelievesAReusedProcessOnlyIfItsOwnAgrees) {
    const Behaviour no_270 = playing_by({.choice = {.angles_tried = 2}});
    const Behaviour only_90 = playing_by({.choice = {.angles_tried = 1}});
    const Behaviour silent = [](const Game&) { return printing(""); };
    const Behaviour crashing = [](const Game&) { return ending(Kind::kCrash); };
    for (const Behaviour& reused : {no_270, crashing})
        EXPECT_EQ(check_reused(reused, right).verdict, Verdict::kAgrees);
    EXPECT_EQ(check_reused(right, silent).verdict, Verdict::kWrongAnswer);
    EXPECT_EQ(names_in(check_reused(silent, only_90)), Words{"only-90"});

    CheckPlan own_game = usual_plan();
    own_game.own_games = {search_game(1, 50)};
    const Behaviour unused = [](const Game& game) { return ADD_FAILURE(), right(game); };
    EXPECT_EQ(check_reused(unused, right, own_game).verdict, Verdict::kAgrees);
}

TEST(Check, DoesNotForgetAFailureThatAReusedProcessShowedOnce) {
    for (const Played& failure : {printing("0"), ending(Kind::kCrash)}) {
        int runs = 0;
        const CheckResult result = check_reused(
            [&](const Game& game) { return ++runs == 50 ? failure : right(game); }, right);
        EXPECT_EQ(result.verdict, Verdict::kNondeterministic);
        EXPECT_EQ(result.games, 50U);
    }
}

TEST(Check, ReportsAFailureThatTakesLongerToShowThanTheShortLimit) {
    const Behaviour no_270 = playing_by({.choice = {.angles_tried = 2}});
    const auto on_text = [&](std::string_view input, const Limits& limits) {
        if (!input.starts_with("3 300\n")) return no_270(parse(input));
        return ending(limits.time < Seconds(1) ? Kind::kTimeout : Kind::kMemory);
    };
    const CheckResult result = check({std::make_shared<Fake>(on_text)}, usual_plan());
    EXPECT_EQ(names_in(result), Words{"no-270"});
    ASSERT_EQ(result.also.size(), 1U);
    EXPECT_EQ(result.also[0].verdict, Verdict::kMemoryLimit);
}

TEST(Check, NeedsOneProcessOfItsOwnToConfirmAName) {
    const Behaviour no_270 = playing_by({.choice = {.angles_tried = 2}});
    int apart = 0;
    const CheckResult result =
        check_reused(no_270, [&](const Game& game) { return ++apart, no_270(game); });
    EXPECT_EQ(names_in(result), Words{"no-270"});
    EXPECT_FALSE(result.counterexample->run.reused);
    EXPECT_EQ(apart, 1);
}

const reference::Rules kRowFirst{.choice = {.ties = {{{reference::Axis::kAngle},
                                                      {reference::Axis::kRow},
                                                      {reference::Axis::kColumn}}}}};

/// `behaviour`, except that the runs from `first` to `last` time out.
Behaviour stalling(int first, int last, const Behaviour& behaviour) {
    return [=, runs = std::make_shared<int>()](const Game& game) {
        ++*runs;
        return *runs >= first && *runs <= last ? ending(Kind::kTimeout) : behaviour(game);
    };
}

TEST(Check, PlaysTheBuiltInGamesAndAHundredMoreHoweverLateItIs) {
    CheckPlan plan = usual_plan();
    plan.games.reset();
    plan.usual_time = Seconds(0);
    const CheckResult unlimited = check_of(right, plan);
    EXPECT_EQ(unlimited.games, harness::built_in_games().size() + 100);
    EXPECT_FALSE(unlimited.cut_short);
    plan.time = Seconds(0);
    const CheckResult limited = check_of(right, plan);
    EXPECT_EQ(limited.games, 1U);
    EXPECT_TRUE(limited.cut_short);
}

TEST(Check, WaitsOutAStallOfTheMachine) {
    for (const auto& [first, last] : {std::pair{1, 2}, {1, 4}, {3, 4}, {3, 9}}) {
        const CheckResult result = check_of(stalling(first, last, right));
        EXPECT_EQ(result.verdict, Verdict::kAgrees) << first << " to " << last;
        EXPECT_EQ(result.games, 200U);
        EXPECT_EQ(result.warnings.at(0).kind, Warning::Kind::kStalled);
    }
    EXPECT_THROW(check_of(stalling(3, 1000, right)), std::runtime_error);
}

TEST(Check, NamesAMistakeThroughAStall) {
    const CheckResult result = check_of(stalling(20, 22, playing_by(kRowFirst)));
    EXPECT_EQ(names_in(result), Words{"tie-row-first"});
    EXPECT_EQ(result.cause.stages, Stages{Stage::kTies});
    EXPECT_TRUE(result.also.empty());
}

TEST(Check, NamesAMistakeInFewRuns) {
    int runs = 0;
    const CheckResult result =
        check_of([&](const Game& game) { return ++runs, playing_by(kRowFirst)(game); });
    EXPECT_EQ(names_in(result), Words{"tie-row-first"});
    EXPECT_LE(runs, 80);
}

TEST(Check, SaysWhenTheSearchWasCutShort) {
    CheckPlan plan = usual_plan();
    plan.search_time = Seconds(10);
    const CheckResult result = check_of(playing_by(kRowFirst, Seconds(1)), plan);
    EXPECT_EQ(result.verdict, Verdict::kWrongAnswer);
    EXPECT_TRUE(result.cut_short);
    EXPECT_FALSE(result.cause.has_no_name);
    EXPECT_EQ(names_in(result), Words{});
    plan.search_time = Seconds(45);
    const CheckResult later = check_of(playing_by(kRowFirst, Seconds(1)), plan);
    EXPECT_EQ(names_in(later), Words{"tie-row-first"});
    EXPECT_TRUE(later.cut_short);
}

TEST(Check, ReportsACrashBesideANamedMistake) {
    const CheckResult result = check_of([](const Game& game) {
        return game.turn_limit == 2 ? ending(Kind::kCrash) : playing_by(kRowFirst)(game);
    });
    EXPECT_EQ(result.verdict, Verdict::kWrongAnswer);
    EXPECT_EQ(names_in(result), Words{"tie-row-first"});
    ASSERT_EQ(result.also.size(), 1U);
    EXPECT_EQ(result.also[0].verdict, Verdict::kCrash);
    EXPECT_EQ(result.line(), 7);
}

TEST(Check, DoesNotPointAtTheLineWhereANamedMistakeRunsOffTheWall) {
    const CheckResult result = check_of([](const Game& game) {
        Outcome outcome;
        reference::play_dfs({&game, 1}, {{&outcome, 1}}, kRowFirst);
        return outcome.ending == Ending::kWallExhausted ? ending(Kind::kCrash)
                                                        : printing(to_text(outcome));
    });
    EXPECT_EQ(names_in(result), Words{"tie-row-first"});
    EXPECT_EQ(result.also.at(0).run.line(), 7);
    EXPECT_EQ(result.line(), std::nullopt);
}

TEST(Check, JudgesTheFormApartFromTheRules) {
    const CheckResult result = check_of([](const Game& game) {
        Played run = playing_by({.faults = {.waves_in_turn = 2}})(game);
        std::ranges::replace(run.output, ' ', '\n');
        return run;
    });
    EXPECT_EQ(names_in(result), Words{"one-per-line"});
    EXPECT_EQ(result.cause.stages, Stages{Stage::kRefill});
}

TEST(Check, ShowsARuleMistakeOnAGameWhoseScoresItChanges) {
    const CheckResult result = check_of(
        [](const Game& game) { return printing("[ " + playing_by(kRowFirst)(game).output + "]"); });
    EXPECT_EQ(names_in(result), (Words{"tie-row-first", "debug-prints"}));
    EXPECT_NE(Printed(result.counterexample->run.output).numbers,
              words_of(result.counterexample->answer));
}

TEST(Check, KeepsLittleOfALongOutput) {
    const CheckResult result = check_of([](const Game& game) {
        return printing(std::string(200'000, '7') + '\n' + right(game).output);
    });
    EXPECT_LT(result.counterexample->run.output.size(), 10'000U);
}

TEST(Check, PlaysOnlyTheUsersGamesOrProfile) {
    CheckPlan plan = usual_plan();
    plan.own_games = harness::Generator(5, "ties").first(20);
    const CheckResult result = check_of(
        [&](const Game& game) {
            EXPECT_EQ(std::ranges::count(plan.own_games, game), 1);
            return playing_by(kRowFirst)(game);
        },
        plan);
    EXPECT_EQ(result.counterexample->game, plan.own_games[result.games - 1]);
    EXPECT_TRUE(result.cut_short);
    EXPECT_EQ(check_of(right, plan).games, 20U);

    plan.own_games.clear();
    plan.profile = "tiny";
    const auto only_tiny = [](const Game& game) {
        return game.wall_size == 10 ? right(game) : printing("");
    };
    EXPECT_EQ(check_of(only_tiny, plan).verdict, Verdict::kAgrees);
}

TEST(Check, KeptGamesComeBeforeTheUsersAndCountForNoLimit) {
    CheckPlan plan = usual_plan();
    plan.kept_games = harness::Generator(4, "full").first(30);
    plan.own_games = harness::Generator(5, "tiny").first(3);
    const auto only_kept = [](const Game& game) {
        return game.turn_limit > 1 ? right(game) : printing("0");
    };
    const CheckResult failed = check_of(only_kept, plan);
    EXPECT_EQ(failed.games, 31U);
    EXPECT_EQ(failed.counterexample->game, plan.own_games[0]);

    plan.games.reset();
    plan.time = Seconds(0);
    const CheckResult limited = check_of(right, plan);
    EXPECT_EQ(limited.games, 31U);
    EXPECT_TRUE(limited.cut_short);
}

TEST(Check, AFindingWithTwoWrongAnswersToOneGameIsFlaky) {
    int runs = 0;
    const CheckResult result =
        check_of([&](const Game&) { return printing(std::to_string(1000 + ++runs)); });
    ASSERT_EQ(result.verdict, Verdict::kNondeterministic);
    EXPECT_TRUE(result.finding({}).is_flaky());
}

TEST(Check, SanitizesAllTheUsersGamesHoweverSlowThatIs) {
    CheckPlan plan = usual_plan();
    plan.own_games = harness::Generator(5, "tiny").first(10);
    const auto slow = [](harness::Checks) { return fake(playing_by({}, Seconds(9))); };
    EXPECT_EQ(check({.subject = fake(right), .sanitized = slow}, plan).sanitized_games, 10);
}

TEST(Check, RecognisesHabits) {
    const auto habit_of = [](const std::function<Played(std::string_view)>& play) {
        const auto on_text = [&](std::string_view input, const Limits&) { return play(input); };
        return check({std::make_shared<Fake>(on_text)}, usual_plan()).cause.observations;
    };
    EXPECT_EQ(habit_of([](std::string_view input) {
                  return input.starts_with("1\n")
                             ? printing("#1 " + right(parse(input.substr(2))).output)
                             : ending(Kind::kCrash);
              }),
              (Observations{kReadsTestCount, kPrintsCaseNumber}));
    EXPECT_EQ(habit_of([](std::string_view input) {
                  const bool has_two = std::ranges::count(input, '\n') == 14;
                  return has_two ? printing("17 3\n17 3\n") : ending(Kind::kCrash, "");
              }),
              Observations{kReadsPastTheInput});
    EXPECT_EQ(habit_of([](std::string_view) {
                  return Played{.answered = 1, .output = "17", .read_input = false};
              }),
              Observations{kNeverReadsInput});
    EXPECT_EQ(check_of([](Game game) {
                  game.board = harness::built_in_games()[0].board;
                  return right(game);
              }).cause.observations,
              Observations{kIgnoresTheBoard});
}

TEST(Check, NamesTheSumBesideAnUnknownMistake) {
    const CheckResult result = check_of([](const Game& game) {
        return printing(std::to_string(harness::pieces_used(play(game)) + game.board[2][2] % 3));
    });
    EXPECT_EQ(names_in(result), Words{"sum-only"});
    EXPECT_TRUE(result.cause.has_no_name);
}

TEST(Check, DoesNotTakeAnyOneNumberForTheSum) {
    const CheckResult result =
        check_of([](const Game& game) { return printing(std::to_string(play(game).turns)); });
    EXPECT_EQ(names_in(result), Words{});
}

TEST(Check, SaysThatOtherTextIsBesideTheAnswerOnlyIfTheAnswerIsThere) {
    const CheckResult result = check_of(
        [](const Game& game) { return printing("best " + std::to_string(game.board[0][0])); });
    EXPECT_EQ(names_in(result), Words{});
    EXPECT_EQ(result.cause.observations, Observations{kAnswerNotInOutput});
}

TEST(Check, SaysWhenTheSanitizersCouldNotRun) {
    const auto warnings_with = [](const decltype(Submission::sanitized)& sanitized) {
        return check({.subject = fake(right), .sanitized = sanitized}, usual_plan()).warnings;
    };
    EXPECT_TRUE(warnings_with([](auto) { return fake(right); }).empty());
    const auto unbuilt = warnings_with(
        [](auto) -> std::shared_ptr<harness::Subject> { throw std::runtime_error("no libasan"); });
    EXPECT_EQ(unbuilt.at(0).detail, "no libasan");
    const auto unstarted =
        warnings_with([](auto) { return fake([](const Game&) { return ending(Kind::kCrash); }); });
    EXPECT_EQ(unstarted.at(0).kind, Warning::Kind::kNotSanitized);
}

TEST(Check, EndsWhenItIsToldTo) {
    Stop stop;
    int runs = 0;
    const CheckResult result = check_of(
        [&](const Game& game) {
            if (++runs == 5) stop.signal = 2;
            return right(game);
        },
        usual_plan(), stop);
    EXPECT_TRUE(result.interrupted);
    EXPECT_EQ(result.games, 5U);
}

}  // namespace
}  // namespace ruins::check
