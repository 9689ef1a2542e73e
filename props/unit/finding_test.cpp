// A finding's file, its minimising and its replay.
#include <gtest/gtest.h>

#include "fuzz/compare/comparison.hpp"
#include "fuzz/finding/minimise.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/build.hpp"
#include "fuzz/report/finding_report.hpp"
#include "props/unit/messages.hpp"

namespace ruins::harness {
namespace {

Finding finding_on(std::string_view input, const std::string& kind = "outcome") {
    return {{"mine", kind}, {}, std::string(input), {.got = {"0"}}};
}

/// It fails if `fails` holds for the games, and counts its calls.
harness::Test failing_if(int& calls, const std::function<bool(const std::vector<Game>&)>& fails) {
    return [&calls, fails](std::string_view input, Wait) {
        ++calls;
        return fails(games_of(input)) ? std::optional(finding_on(input)) : std::nullopt;
    };
}

TEST(Finding, ItsFileKeepsEveryFieldAndAnyBytes) {
    const Finding whole{{"a", "b", "c"},
                        {"law",
                         "d",
                         "e",
                         {"f"},
                         "g",
                         "h",
                         "i",
                         "j",
                         {Seconds(0.25), 7},
                         true,
                         {"x"},
                         "y",
                         "k",
                         {"l"},
                         "m",
                         "aa"},
                        std::string("\xff\0 1\n", 5),
                        {{"n", "o", "p", 1},
                         {"q", "r", "s", 2},
                         3,
                         4,
                         5,
                         "t",
                         "u",
                         6,
                         "z",
                         false,
                         true,
                         true,
                         true,
                         {"v"}},
                        {UINT64_MAX, "w", 8, true, 9},
                        10,
                        11,
                        true};
    const std::string text = to_json_text(whole);
    const Finding read = finding_from(text);
    EXPECT_EQ(to_json_text(read), text);
    EXPECT_EQ(read.input, whole.input);
    EXPECT_EQ(read.signature, whole.signature);
    EXPECT_EQ(read.conditions.limits.time, Seconds(0.25));
    EXPECT_EQ(read.conditions.directory + read.evidence.mistakes.at(0) + read.origin.commit, "mvw");
    EXPECT_EQ(read.origin.seed, UINT64_MAX);
}

TEST(Finding, AFileOfAnotherFormatOrShapeIsRefused) {
    for (const char* text : {"", "[]", R"({"format": 1})", R"({"format": 3})", R"({"format": 2})"})
        EXPECT_THROW(finding_from(text), std::runtime_error) << text;
}

TEST(Finding, ItsReportSaysWhetherItCameAgain) {
    props::Wordings wordings;
    Finding finding = finding_on(to_text(Generator(1, "tiny")(0)));
    for (const auto& [failed, tried, state] :
         {std::tuple(0, 0, "untried"), {0, 8, "flaky"}, {3, 8, "flaky"}, {8, 8, "steady"}}) {
        finding.failed = failed;
        finding.tried = tried;
        wordings.expect(state, report::describe(finding));
    }
}

TEST(Minimise, KeepsToItsBudgetOfRunsAndAlwaysGivesTheSameGame) {
    const Finding large = finding_on(to_text(Generator(1, "full")(0)));
    const auto has_long_wall = [](const auto& games) { return games[0].wall_size > 40; };
    for (const int runs : {0, 5, 100}) {
        int calls = 0;
        const Finding small = minimise(large, failing_if(calls, has_long_wall), {runs});
        EXPECT_LE(calls, runs);
        EXPECT_EQ(small.input.size() < large.input.size(), runs > 0) << runs;
        EXPECT_EQ(small.input, minimise(large, failing_if(calls, has_long_wall), {runs}).input);
        EXPECT_FALSE(small.cut_short);
    }
}

TEST(Minimise, SaysWhenTheClockCutItShort) {
    int calls = 0;
    const Finding large = finding_on(to_text(Generator(1, "full")(0)));
    const auto test = failing_if(calls, [](const auto&) { return true; });
    EXPECT_TRUE(minimise(large, test, {.time = Seconds(-1)}).cut_short);
    EXPECT_EQ(calls, 0);
}

TEST(Minimise, ShrinksTheGameOfASubjectThatIsSlowToStart) {
    const Seconds needed(0.6);
    ShortLimit short_limit;
    const auto test = [&](std::string_view input, Wait wait) {
        const bool times_out = short_limit.applied_to({}, wait).time < needed;
        if (!times_out) short_limit.note(needed);
        Finding finding = finding_on(input, times_out ? "timeout" : "outcome");
        finding.evidence.hit_limit = times_out;
        return finding;
    };
    const Finding small = minimise(finding_on(to_text(Generator(1, "full")(0))), test, {});
    EXPECT_EQ(games_of(small.input).at(0).wall_size, kMinLegalWall);
}

TEST(Minimise, TakesNoGameThatFailsOnlyByBringingOthers) {
    const std::string large = to_text(Generator(1, "full")(0));
    const auto test = [&](std::string_view input, Wait) {
        return finding_on(std::string(input) + (games_of(input)[0].wall_size < 50 ? large : ""));
    };
    EXPECT_EQ(games_of(minimise(finding_on(large), test, {}).input).size(), 1);
}

TEST(Minimise, DoesNotSlipToAnotherSignature) {
    const auto test = [](std::string_view input, Wait) {
        return finding_on(input, games_of(input)[0].wall_size < 50 ? "crash" : "outcome");
    };
    const Finding small = minimise(finding_on(to_text(Generator(1, "full")(0))), test, {});
    EXPECT_EQ(small.signature.kind, "outcome");
    EXPECT_EQ(games_of(small.input).at(0).wall_size, 50);
}

TEST(Minimise, KeepsOnlyTheGamesThatTheFailureNeeds) {
    std::vector<Game> games = Generator(1, "tiny").first(200);
    games[17].turn_limit = games[150].turn_limit = 7;
    const auto has_both = [](const auto& all) {
        return std::ranges::count(all, 7, &Game::turn_limit) == 2;
    };
    int calls = 0;
    const Finding small = minimise(finding_on(text_of(games)), failing_if(calls, has_both), {});
    EXPECT_EQ(games_of(small.input).size(), 2U);
    EXPECT_TRUE(has_both(games_of(small.input)));
}

TEST(Minimise, ThinsOutBytesThatAreNoGames) {
    const auto test = [](std::string_view input, Wait) {
        return input.find('!') < input.size() ? std::optional(finding_on(input)) : std::nullopt;
    };
    EXPECT_EQ(minimise(finding_on("any bytes! at all"), test, {}).input, "!");
}

TEST(Minimise, GivesBackTheLargeGameIfTheSmallOneHungOnlyForWantOfTime) {
    const std::string large = to_text(Generator(1, "full")(0));
    const auto test = [&](std::string_view input, Wait wait) -> std::optional<Finding> {
        if (input != large && wait == Wait::kFull) return std::nullopt;
        Finding hang = finding_on(input, "timeout");
        hang.evidence.hit_limit = true;
        return hang;
    };
    const Finding shown = minimise_and_replay(*test(large, Wait::kFull), test);
    EXPECT_EQ(shown.input, large);
    EXPECT_EQ(std::pair(shown.failed, shown.tried), std::pair(1, 1));
}

TEST(Replay, TellsTheSameFailureFromAnotherAndFromNone) {
    struct Row {
        std::string runs;  // One letter each: the same failure, another, or a pass.
        Replay result;
        int failed;
    };
    for (const Row& row : {Row{"sss", Replay::kFails, 3}, Row{"ppp", Replay::kPasses, 0},
                           Row{"pop", Replay::kFailsOtherwise, 0}, Row{"osp", Replay::kFails, 1}}) {
        std::size_t run = 0;
        const auto test = [&](std::string_view input, Wait) -> std::optional<Finding> {
            if (row.runs[run++] == 'p') return std::nullopt;
            return finding_on(input, row.runs[run - 1] == 's' ? "outcome" : "crash");
        };
        const Replayed replayed = replay(finding_on(""), test, 3);
        EXPECT_EQ(replayed.result, row.result) << row.runs;
        EXPECT_EQ(std::pair(replayed.failed, replayed.tried), std::pair(row.failed, 3)) << row.runs;
        EXPECT_EQ(replayed.shown && replayed.shown->signature.kind == "outcome", row.failed > 0);
    }
}

TEST(Subject, AProgramCanBeComparedLikeAnEngine) {
    const Stop stop;
    const Game game = Generator(1)(0);
    const auto test = [&](const std::string& script) {
        const auto program = os::subject_of({{"sh"}, {{"/bin/sh", "-c", script}}, 0}, stop);
        return Comparison({reference_engine(), program}).test(std::vector(3, game));
    };
    EXPECT_FALSE(test("echo " + line_of(outcome_of(game))));
    EXPECT_EQ(test("echo 1").value().signature.kind, "outcome");
    EXPECT_NE(test("exit 3").value().evidence.fault.find("exit(3)"), std::string::npos);
}

}  // namespace
}  // namespace ruins::harness
