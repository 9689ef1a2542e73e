// The parts of `ruins check` that need no running solution.
#include <gtest/gtest.h>

#include "fuzz/check/diagnosis.hpp"
#include "fuzz/check/observations.hpp"
#include "fuzz/check/plan.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/reader/decoder.hpp"
#include "props/unit/fake_solution.hpp"
#include "reference/dfs.hpp"

namespace ruins::check {
namespace {

Verdict verdict_on(const std::string& output) {
    return judge_run({.answered = 1, .output = output}, {2, {}, {17, 3}});
}

TEST(Verdict, AllowsOnlyTrailingSpace) {
    for (const char* output : {"17 3\n", "17 3", "17 3 ", "17 3 \r\n\n"})
        EXPECT_EQ(verdict_on(output), Verdict::kAgrees);
    for (const char* output : {"17\n3\n", "17  3", "\n17 3"})
        EXPECT_EQ(verdict_on(output), Verdict::kWrongFormat);
    for (const char* output : {"", "17", "17 3 0", "173"})
        EXPECT_EQ(verdict_on(output), Verdict::kWrongAnswer);
}

/// What a solution that plays by `rules` would leave as evidence.
std::vector<Attempt> evidence_of(const reference::Rules& rules) {
    std::vector<Attempt> attempts;
    for (const char* profile : {"uniform", "tiny", "few-colours", "dead-turns"}) {
        for (const Game& made : harness::Generator(1, profile).first(31)) {
            const Game game = padded(made);
            Outcome printed;
            reference::play_dfs({&game, 1}, {{&printed, 1}}, rules);
            const Played run{.answered = 1, .output = to_text(printed)};
            attempts.push_back({game, play(game), run, judge_run(run, play(game))});
        }
    }
    return attempts;
}

Words names_for(const reference::Rules& rules) {
    return names_in(check_of([&](const Game& game) {
        Outcome printed;
        reference::play_dfs({&game, 1}, {{&printed, 1}}, rules);
        return printing(to_text(printed));
    }));
}

TEST(Diagnosis, NamesEveryEntryAsItself) {
    for (const reference::Mistake& mistake : reference::rule_mistakes())
        EXPECT_EQ(names_for(mistake.rules()), Words{std::string(mistake.name)});
}

TEST(Diagnosis, NamesNothingThatIsNotInTheCatalogue) {
    EXPECT_TRUE(diagnose(evidence_of({})).empty());
    EXPECT_EQ(names_for({.relics = {.smallest = 4}}), Words{});
    EXPECT_EQ(names_for({.faults = {.waves_in_turn = 2}}), Words{});
    EXPECT_EQ(names_for({.faults = {.moves_compared = 23}}), Words{});
}

TEST(Diagnosis, HasWordsForEveryNameInBothLanguages) {
    const auto expect_words = [](const auto& entry) {
        const auto is_hangul = [](char32_t code) { return code >= U'가' && code <= U'힣'; };
        EXPECT_FALSE(entry.summary.empty()) << entry.name;
        EXPECT_TRUE(std::ranges::none_of(harness::characters_of(entry.summary), is_hangul))
            << entry.name;
        EXPECT_TRUE(std::ranges::any_of(harness::characters_of(entry.korean), is_hangul))
            << entry.name;
    };
    std::ranges::for_each(reference::rule_mistakes(), expect_words);
    std::ranges::for_each(output_forms().subspan(1), expect_words);
}

TEST(Diagnosis, PlaysTheSameWithAMemory) {
    const std::array games{evidence_game(1, 0), evidence_game(1, 1), evidence_game(1, 2)};
    reference::Memory memory;
    for (const Game& game : games)
        for (const auto& first : reference::rule_mistakes())
            for (const auto& second : reference::rule_mistakes()) {
                const Model model{{&first, &second}};
                ASSERT_EQ(model.play(game, &memory), model.play(game))
                    << first.name << ' ' << second.name;
            }
}

TEST(Observations, HoldOnlyWhereTheyAreTrue) {
    using enum reference::Axis;
    const reference::Rules larger_angle{.choice = {.ties = {{{kAngle, true}, {kColumn}, {kRow}}}}};
    EXPECT_EQ(observe(evidence_of(larger_angle)), std::vector{kPicksAnotherTiedMove});
    EXPECT_EQ(observe(evidence_of({.faults = {.dead_turn_tests = 0}})),
              std::vector{kFailsOnlyWithDeadTurn});
    EXPECT_EQ(observe(evidence_of({.relics = {.smallest = 20}})), std::vector{kAlmostNeverAnswers});
    EXPECT_TRUE(observe(evidence_of({.relics = {.smallest = 20}}), 3).empty());
    EXPECT_TRUE(observe(evidence_of({.relics = {.smallest = 2}})).empty());
}

TEST(Observations, AreWorthMoreGamesOnlyWhileTheyMayHold) {
    using enum reference::Axis;
    EXPECT_TRUE(may_yet_show_a_stage(
        evidence_of({.choice = {.ties = {{{kAngle, true}, {kColumn}, {kRow}}}}})));
    EXPECT_TRUE(may_yet_show_a_stage(evidence_of({.faults = {.dead_turn_tests = 0}})));
    EXPECT_FALSE(may_yet_show_a_stage(evidence_of({.relics = {.smallest = 2}})));
}

TEST(Verdict, BlamesAFileOnlyIfTheGameWasNotRead) {
    Played run{.answered = 1, .read_input = false, .other_file = "mine.txt"};
    EXPECT_EQ(judge_run(run, {1, {}, {17}}), Verdict::kMissingFile);
    run.read_input = true;
    EXPECT_EQ(judge_run(run, {1, {}, {17}}), Verdict::kWrongAnswer);
}

}  // namespace
}  // namespace ruins::check
