// The parts of `ruins check` that need no running solution.
#include <gtest/gtest.h>

#include "fuzz/games/generator.hpp"
#include "fuzz/judge/diagnosis.hpp"
#include "fuzz/judge/games.hpp"
#include "fuzz/judge/observations.hpp"
#include "fuzz/judge/sanitizers.hpp"
#include "reference/dfs.hpp"

namespace ruins::judge {
namespace {

Verdict verdict_on(const std::string& output) {
    return judge_run({{}, output, ""}, {2, {}, {17, 3}});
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
            const judge::Run run{{}, to_text(printed), ""};
            attempts.push_back({game, play(game), run, judge_run(run, play(game))});
        }
    }
    return attempts;
}

TEST(Diagnosis, NamesEveryEntryAsItself) {
    for (const reference::Mistake& mistake : reference::rule_mistakes()) {
        const auto diagnosis = diagnose(evidence_of(mistake.rules()));
        ASSERT_TRUE(diagnosis) << mistake.name;
        EXPECT_EQ(diagnosis->model.names(), Words{std::string(mistake.name)});
    }
}

TEST(Diagnosis, NamesNothingThatIsNotInTheCatalogue) {
    EXPECT_FALSE(diagnose(evidence_of({})));
    EXPECT_FALSE(diagnose(evidence_of({.relics = {.smallest = 4}})));
    EXPECT_FALSE(diagnose(evidence_of({.faults = {.waves_in_turn = 2}})));
    EXPECT_FALSE(diagnose(evidence_of({.faults = {.moves_compared = 23}})));
}

TEST(Diagnosis, HasWordsForEveryNameInBothLanguages) {
    const auto expect_words = [](const auto& entry) {
        EXPECT_NE(entry.summary.find("ou "), std::string::npos) << entry.name;
        EXPECT_TRUE(entry.korean.ends_with("니다.")) << entry.name;
    };
    std::ranges::for_each(reference::rule_mistakes(), expect_words);
    std::ranges::for_each(output_forms().subspan(1), expect_words);
}

TEST(Observations, HoldOnlyWhereTheyAreTrue) {
    using enum reference::Axis;
    const reference::Rules larger_angle{.choice = {.ties = {{{kAngle, true}, {kColumn}, {kRow}}}}};
    EXPECT_EQ(observe(evidence_of(larger_angle)), std::vector{Observation::kPicksAnotherTiedMove});
    EXPECT_EQ(observe(evidence_of({.faults = {.dead_turn_tests = 0}})),
              std::vector{Observation::kFailsOnlyWithDeadTurn});
    EXPECT_EQ(observe(evidence_of({.relics = {.smallest = 20}})),
              std::vector{Observation::kAlmostNeverAnswers});
    EXPECT_TRUE(observe(evidence_of({.relics = {.smallest = 20}}), 3).empty());
    EXPECT_TRUE(observe(evidence_of({.relics = {.smallest = 2}})).empty());
}

TEST(Sanitizers, ReportOneSlipAtOnePlace) {
    const auto reports = sanitizer_reports(
        "/x/solution.cpp:7:3: runtime error: load of address 0x10\n"
        "SUMMARY: AddressSanitizer: overflow /x/solution.cpp:7 in main\n"
        "/x/solution.cpp:70:3: runtime error: load of address 0x10\n",
        "a.cc");
    ASSERT_EQ(reports.size(), 3U);
    EXPECT_EQ(reports[0].place, reports[1].place);
    EXPECT_NE(reports[0].place, reports[2].place);
    EXPECT_EQ(reports[1].text, "SUMMARY: AddressSanitizer: overflow a.cc:7 in main");
}

}  // namespace
}  // namespace ruins::judge
