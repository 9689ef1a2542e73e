// The parts of `ruins check` that need no running solution.
#include <gtest/gtest.h>

#include "fuzz/games/generator.hpp"
#include "fuzz/judge/observations.hpp"
#include "fuzz/judge/reduction.hpp"
#include "fuzz/linux/source.hpp"
#include "fuzz/linux/terminal.hpp"
#include "fuzz/report/mistake_words.hpp"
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
            const system::Run run{{}, to_text(printed), ""};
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
    const auto expect_words = [](std::string_view name) {
        EXPECT_NE(report::advice_on(name, report::Language::kEnglish),
                  report::advice_on(name, report::Language::kKorean));
    };
    for (const reference::Mistake& mistake : reference::rule_mistakes()) expect_words(mistake.name);
    for (const OutputForm& form : output_forms().subspan(1)) expect_words(form.name);
    for (const reference::Mistake& fault : reference::rare_faults())
        EXPECT_THROW(report::advice_on(fault.name, {}), std::invalid_argument);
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

TEST(Source, FindsJavasMainClass) {
    const JavaProgram program = prepare_java(
        "package a.b; // public class Decoy\nclass Helper { String s = \"}\"; char c = '{'; }\n"
        "public class 유적 { public static void main(String[] a) {} }");
    EXPECT_EQ(program.main_class, "a.b.유적");
    EXPECT_NE(program.source.find("       class 유적 { public static"), std::string::npos);
}

TEST(Source, PrefersMainThenThePublicClass) {
    const auto main_of = [](const std::string& first, const std::string& second) {
        const std::string body = " { public static void main(String[] a) {} }\n";
        return prepare_java(first + body + second + body).main_class;
    };
    EXPECT_EQ(main_of("class Test", "public final class Ruins"), "Ruins");
    EXPECT_EQ(main_of("public class Test", "class Main"), "Main");
    EXPECT_EQ(main_of("class A", "class B"), "A");
}

TEST(Source, LosesItsCodingCommentAndNothingElse) {
    for (const char* code : {"import sys\nsys.stdin = open('a', encoding='utf-8')", "coding=1",
                             "\n\n# coding: a", "#\rcoding=1", ""})
        EXPECT_EQ(without_coding_comment(code), code);
    EXPECT_EQ(without_coding_comment("#!python\r\n # coding: cp949\r\n"),
              "#!python\r\n # Coding: cp949\r\n");
}

TEST(Source, FindsTheFilesThatAreRead) {
    EXPECT_EQ(files_read_by(R"(#define IN "a"
                               const char name[] = "b", *out = "c";
                               freopen(IN, "r", stdin); fopen(name, "rb"); fopen(out, "w");
                               open('d', encoding='utf-8') open('e', 'w') new FileReader("f"))"),
              (Words{"a", "b", "d", "f"}));
    EXPECT_EQ(files_read_by(R"(// freopen("a", "r", stdin);
                               freopen("C:\\b", "r", stdin); freopen("c", "w", stdout); ifstream in("d");)"),
              (Words{R"(C:\b)", "d"}));
}

TEST(Source, BecomesUtf8) {
    EXPECT_EQ(to_utf8("\xEF\xBB\xBF예"), "예");
    EXPECT_EQ(to_utf8("# \xBF\xB9\n"), "# 예\n");
    EXPECT_EQ(to_utf8(std::string("\xFF\xFE"
                                  "a\0",
                                  4)),
              "a");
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

TEST(Terminal, KeepsTextAsText) {
    EXPECT_EQ(system::printable("예\033[2J\xFF\u009B\u202E"),
              R"(예\x1b[2J\xff\xc2\x9b\xe2\x80\xae)");
    EXPECT_EQ(system::shell_word("a/b.in"), "a/b.in");
    EXPECT_EQ(system::shell_word("it's $x"), R"('it'\''s $x')");
    EXPECT_EQ(system::shell_word("a\n'\\"), R"($'a\x0a\'\\')");
}

}  // namespace
}  // namespace ruins::judge
