// Games as people save them.
#include "fuzz/reader/reader.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "fuzz/base/errors.hpp"
#include "props/support/arbitrary.hpp"
#include "props/unit/messages.hpp"

namespace ruins::harness {
namespace {

using namespace std::string_literals;

const std::string kHeader = "2 12\n";
const std::string kBoard = "7 4 4 7 7\n1 5 6 5 1\n6 4 7 4 4\n6 5 5 1 1\n4 6 7 5 4\n";
const std::string kWall = "7 3 3 7 3 2 6 5 6 4 2 1\n";
const std::string kClean = kHeader + kBoard + kWall;

std::string replaced(std::string text, const std::string& old, const std::string& with) {
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
        text.replace(at, old.size(), with);
    return text;
}

/// ASCII `text` with each byte followed or preceded by zeros.
std::string widened(const std::string& text, std::size_t width, bool big_endian) {
    std::string wide;
    for (const char c : text) {
        wide.append(width, '\0');
        wide[wide.size() - (big_endian ? 1 : width)] = c;
    }
    return wide;
}

struct Reading {
    std::vector<Game> games;
    std::string notes;
    std::string error;
};

Reading read(const std::string& text) {
    Reading reading;
    GameReader reader =
        games_in(text, [&](const std::string& note) { reading.notes += note + '\n'; });
    try {
        for (Game game; reader.next(game);) reading.games.push_back(game);
    } catch (const InputError& error) {
        reading.error = error.what();
    }
    return reading;
}

void expect_refusals(const std::vector<props::Refusal>& refusals) {
    props::expect_refusals(refusals, [](const std::string& text) {
        return replaced(read(text).error, "<text>:", "");
    });
}

void expect_games(const std::vector<std::string>& texts, std::size_t count, bool noted) {
    for (const std::string& text : texts) {
        const Reading reading = read(text);
        EXPECT_EQ(reading.error, "") << text;
        EXPECT_EQ(reading.games, std::vector(count, parse(kClean))) << text;
        EXPECT_EQ(!reading.notes.empty(), noted) << text << reading.notes;
    }
}

TEST(Reader, RefusesASecondBoardOrWallBeforeItGivesTheGame) {
    const std::string board = replaced(kBoard, "\n", " ") + '\n';
    const std::vector<props::Refusal> refusals{
        {"# 2 25\n# # board = " + board + "# board = " + board + "# wall = " + board,
         4,
         "wall",
         {"3"}},
        {"2 25\n" + board + board + board, 4, "wall", {"3"}},
        {"# 1 25\n# " + board + "# " + replaced(replaced(board, "1", "2"), "7", "3"),
         3,
         "order",
         {"2"}},
        {"K, M = 2, 25\nboard = " + board + "board = " + board, 3, "board", {"2"}},
        {"// 2 12\n// " + board + "// old = " + kWall + "// wall = " + kWall, 4, "wall", {"3"}},
    };
    expect_refusals(refusals);
    for (const auto& refusal : refusals)
        EXPECT_TRUE(read(refusal.text).games.empty()) << refusal.text;
}

TEST(Reader, TakesAnyMarkedEncodingAndLineEnd) {
    std::vector<std::string> texts{kClean,
                                   "\xEF\xBB\xBF" + kClean,
                                   kClean.substr(0, kClean.size() - 1),
                                   "\xFF\xFE" + widened(kClean, 2, false),
                                   "\xFE\xFF" + widened(kClean, 2, true),
                                   "\xFF\xFE\0\0"s + widened(kClean, 4, false),
                                   "\0\0\xFE\xFF"s + widened(kClean, 4, true),
                                   kClean + "\x1A"};
    for (const char* end : {"\r\n", "\r", "\r\r\n", "\u2028", "\u0085", " \n\n", " ", "\\n"})
        texts.push_back(replaced(kClean, "\n", end));
    expect_games(texts, 1, false);
}

TEST(Reader, GuessesNoEncoding) {
    for (const std::size_t width : {2, 4})
        for (const bool big_endian : {false, true})
            EXPECT_EQ(read(widened(kClean, width, big_endian)).error, "<text>:1: "s + kNotText);
    // Latin-1's no-break space, and CP949's wide space.
    const std::string error = read(kClean + replaced(kClean, " ", "\xA0")).error;
    EXPECT_TRUE(error.starts_with("<text>:9: ") && error.find("UTF-8") < error.size()) << error;
    EXPECT_NE(read(kClean + replaced(kClean, " ", "\xA1\xA1")).error, "");
    expect_games({"// caf\xE9, 5\xD7"
                  "5\n" +
                      kClean,
                  kHeader + "# \xBA\xB8\xB5\xE5\n" + kBoard + kWall},
                 1, true);
}

TEST(Reader, TakesAnySeparator) {
    std::vector<std::string> texts{replaced(kClean, "7", "７"), replaced(kClean, "4", "4.0"),
                                   kHeader + replaced(kBoard, "\n", " ") + '\n' + kWall,
                                   "2\n12\n" + kBoard + kWall};
    for (const char* gap :
         {"\t", "  ", ",", ", ", ";", " | ", "\u00A0", "\u3000", "\u200B ", "\",\""})
        texts.push_back(replaced(kClean, " ", gap));
    expect_games(texts, 1, false);
}

TEST(Reader, SkipsTextAndSaysSo) {
    expect_games(
        {"// " + replaced(kClean, "\n", "\n// "),
         "/*\n * " + replaced(kClean, "\n", "\n * ") + "*/", "# " + replaced(kClean, "\n", "\n# "),
         "예제 입력 1\n" + kClean, "\xBF\xB9\xC1\xA6\n" + kClean, "Problem 1 2024\n" + kClean,
         "```text\n" + kClean + "```\n", "1\n" + kClean, kClean + "\n9 3\n",
         kClean + "정답 : 9 3\n", kClean + "9\n3\n",
         "K M: " + kHeader + "board\n" + kBoard + "wall: " + kWall,
         "K = 2\nM = 12\n" + kBoard + kWall,
         "K=2, M=12\nint map[5][5] = {\n" + kBoard + "};\n" + kWall,
         kHeader + "row 1: " + kBoard + kWall, "2 12 // 2 turns\n" + kBoard + kWall,
         "k, m = 2, 12\nboard = [[" + replaced(kBoard, "\n", "],\n[") + "]\nwall = [" + kWall + "]",
         kHeader + kBoard + "7 3 3 7 3\n2 6 5 6 4\n2 1\n", replaced(kClean, " ", "\n")},
        1, true);
}

TEST(Reader, TakesGamesFromPagesAndPrograms) {
    expect_games({replaced(kClean, "\n", "<br>\n"), replaced(kClean, " ", "&nbsp;"),
                  "<p class=\"a\">" + replaced(kClean, "\n", "</p>\n<p>")},
                 1, false);
    std::vector<std::string> texts{
        "1: " + replaced(kClean, "\n", "\n9: "),
        "1) " + kClean,
        "[1] " + kClean,
        "if (y < 0 || x < 0) return;\nreturn 1 + f(y + 1) + f(y - 1, 2, 3);\n" + kClean,
        "int dx[] = {\n0, 1, 0, -1\n};\n" + kClean,
        "int d[4][2] = {\n{0, 1},\n{1, 0},\n{0, -1},\n{-1, 0}};\n" + kClean,
        kHeader + kBoard + "/* 7 3 3 7 3 2\n * 6 5 6 4 2 1 */\n"};
    for (const char* title : {"[2]\n", "(2)\n", "2)\n", "2.\n", "#2\n"})
        texts.push_back(title + kClean);
    for (const char* answer : {" -> 9 3", " => 9 3", " = 9 3", " (9 3)", " → 9 3"})
        texts.push_back(kClean.substr(0, kClean.size() - 1) + answer);
    expect_games(texts, 1, true);
}

TEST(Reader, NeverTakesAnOldLineInACommentForTheLiveOne) {
    const std::string old_board = "# " + replaced(replaced(kBoard, "7", "2"), "\n", "\n# ") + '\n';
    expect_games(
        {kHeader + "# 1 12\n" + kBoard + kWall, "# 1 12\n" + kClean,
         "K, M = 2, 12\n# K, M = 1, 12\n" + kBoard + kWall,
         "K = 2\nM = 12\n# M = 11\n" + kBoard + kWall, kHeader + old_board + kBoard + kWall,
         kHeader + replaced(kBoard, "6 4 7", "// 1 2 3 4 5\n6 4 7") + kWall,
         kHeader + kBoard + "% " + replaced(kWall, "7", "1") + kWall,
         kHeader + "// 5*5\n" + kBoard + "// wall (M = 12)\n" + kWall,
         "2 12\n" + kBoard + "# 벽면 12 개\n" + kWall,
         "# " + replaced(kClean, "\n", "\n# ") + "\n3 3\n"},
        1, true);
}

TEST(Reader, NeverCompletesAShortWallWithAnAnswerOrATitle) {
    const std::string one_short = kClean.substr(0, kClean.size() - 3);
    for (const char* more :
         {" (3)", " -> 3", " = 3", " // 3", "\n#2", "\n2)", "\n[2]", "\n// 3", "\n=> 3", "\n= 3"})
        EXPECT_EQ(read(one_short + more).error, read(one_short).error) << more;
    expect_refusals({{one_short, 7, "short wall", {"12", "11"}}});
}

const std::string kLongWall = "3 2 3 5 2 4 6 1 3 2 5 6 2 1 6 6 7 5 4 2 2 3 1 3 1 2 4 2 1 3\n";

TEST(Reader, TakesPythonAssignmentsWithAnyWall) {
    const std::string board =
        "[[" + replaced(replaced(kBoard.substr(0, 49), " ", ", "), "\n", "], [") + "]]\n";
    for (const int size : {10, 25, 29, 30}) {
        const std::string wall = kLongWall.substr(0, 2 * size - 1);
        const std::string python = fmt::format("K, M = 2, {}\nboard = {}wall = [{}]\n", size, board,
                                               replaced(wall, " ", ", "));
        EXPECT_EQ(read(python).games,
                  std::vector{parse(fmt::format("2 {}\n{}{}", size, kBoard, wall))});
    }
}

TEST(Reader, SkipsABlockCommentAndNumberedAnswers) {
    expect_games({kHeader + "/*\n1 12\n*/\n" + kBoard + kWall, "/*\n1 12\n*/\n" + kClean,
                  kHeader + kBoard + "/* old\n" + replaced(kWall, "7", "1") + "*/\n" + kWall,
                  kClean + "# " + replaced(kWall, "7", "1")},
                 1, true);
    expect_games(
        {"2\n" + kClean + kClean + "#1 17\n#2 17 3\n", kClean + "#1 9 3\n" + kClean + "#2 9 3\n"},
        2, true);
}

TEST(Reader, RefusesWhatCanBeReadInTwoWays) {
    const std::string flat_board = replaced(kBoard, "\n", " ") + '\n';
    const std::string wall_of_25 = kLongWall.substr(10);
    expect_refusals({
        {"2 30\n" + kLongWall + kBoard, 2, "wall first"},
        {"2 30\n" + kLongWall + flat_board, 2, "wall first"},
        {"2 25\n" + wall_of_25 + kBoard, 2, "wall first"},
        {"2 25\nwall: " + wall_of_25 + "board: " + flat_board, 2, "wall first"},
        {"2 10\n1 2 3 4 5\n1 2 3 4 5\n\n" + kBoard, 2, "wall first"},
        {"2 30 " + kLongWall + kBoard, 1, "wall first"},
        {"2 12\n1 12\n" + kBoard + kWall, 1, "two K", {"2"}},
        {"new: 2 12\nold: 1 12\n" + kBoard + kWall, 1, "two K", {"2", "1", "2"}},
        {"K = 2\nK = 1\nM = 12\n" + kBoard + kWall, 1, "two K", {"2"}},
        {kClean + "5 12\n" + kClean, 8, "two K", {"5"}},
        {kClean + "old wall: " + kWall, 8, "stray pieces"},
        {kClean + kHeader + replaced(kBoard + kWall, " ", ""), 8, "stray numbers"},
        {kClean + "5 12\n" + replaced(kBoard + kWall, " ", "-"), 10, "stray pieces"},
        {kClean + "# " + replaced(replaced(kClean, " ", ""), "\n", "\n# "), 13, "stray pieces"},
        {"\xFF\xFE" + widened(kClean, 2, false) + kClean + '\n', 8, "garbled"},
        {"{\\rtf1\\ansi\n" + kClean, 1, "rich text"},
    });
}

TEST(Reader, TakesSeveralGames) {
    expect_games({kClean + kClean, kClean + '\n' + kClean, kClean + "\xEF\xBB\xBF" + kClean}, 2,
                 false);
    expect_games(
        {"2\n" + kClean + kClean, kClean + "9 3\n" + kClean + "9 3\n",
         "Case 1\n" + kClean + "\n9 3\n\nCase 2\n" + kClean, "1\n" + kClean + "2\n" + kClean},
        2, true);
}

TEST(Reader, RefusesWhatIsAmbiguousWithLineAndCause) {
    expect_refusals({
        {"", 1, "no game"},
        {"only words\n", 1, "no game"},
        {kHeader, 1, "no board", {"1"}},
        {kHeader + kBoard, 6, "no wall", {"1"}},
        {kClean + kHeader + "7 4 4 7 7\n", 9, "half a board", {"2"}},
        {kClean + kHeader + "7 4 4 7\n" + kBoard, 9, "row", {"4"}},
        {kClean + kBoard + kWall, 8, "stray numbers"},
        {kClean + "1 2 3 4\n", 8, "stray numbers"},
        {kClean + "2 l2\n" + kBoard + kWall, 9, "stray numbers"},
        {"M = 12, K = 2\n" + kBoard + kWall, 1, "M first"},
        {"M = 12\nK = 2\n" + kBoard + kWall, 1, "M first"},
        {"K M: " + kHeader + replaced(kBoard, "7 4 4 7", "7 4 4") + kWall, 2, "row", {"4"}},
        {replaced(std::string(280, '1'), "1", "1\n"), 4, "no header"},
        {"2 12 5\n" + kBoard + kWall, 1, "header"},
        {"2 99999999999999999999\n" + kBoard + kWall, 1, "M", {"99999999999999999999"}},
        {kHeader + replaced(kBoard, "1 5 6", "8 5 6") + kWall, 3, "piece", {"8"}},
        {kHeader + replaced(kBoard, "1 5 6", "−1 5 6") + kWall, 3, "piece", {"-1"}},
        {kHeader + replaced(kBoard, "1 5 6", "1.5 5 6") + kWall, 3, "piece", {"1.5"}},
        {kHeader + replaced(kBoard, "1 5 6", "1 x 5 6") + kWall, 3, "text inside"},
        {kHeader + kBoard + "7 3 3 7 3 2 6 5 6 4\n\n2 1\n", 7, "short wall", {"12", "10"}},
        {kHeader + kBoard + "7 3 3 7 3 2 6 5 6 4\nanswer: 2 1\n", 7, "short wall", {"12", "10"}},
        {kHeader + kBoard + "7 3 3 7 3 2 6 5 6 4\n" + kClean, 7, "short wall", {"12", "10"}},
        {kHeader + kBoard + "1 " + kWall, 7, "long wall", {"12", "13"}},
        {"9 12\n" + kBoard + "7 3 3 7 3 2\n6 5 6 4 2 1\n4 1 5\n", 7, "long wall", {"12", "15"}},
        {"# " + replaced(kClean, "\n", "\n# ") + "4 6 5\n", 7, "long wall", {"12", "15"}},
        {"K = 2\n# K = 1\nM = 12\n" + kBoard + kWall, 4, "header"},
        {"K = 2\nM = 11\nM = 12\n" + kBoard + kWall, 2, "two M"},
        {"3\n" + kClean + kClean, 1, "count", {"3", "2"}},
        {kHeader + kBoard + "\0\1\2"s, 7, "binary"},
        {"\xFF\xFE" + widened(kClean, 2, false) + "\x00\xDC"s, 8, "garbled"},
        {std::string(70'000, '1'), 1, "long line", {"65536"}},
        {kClean + std::string(2 << 20, '\n'), 1048584, "too much text"},
    });
}

TEST(Reader, SaysWhatIsInexactAboutALayout) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {kClean, ""},
        {'\n' + kClean, "lines before"},
        {"\xEF\xBB\xBF" + kClean, "encoding"},
        {"\xFF\xFE" + widened(kClean, 2, false), "encoding"},
        {replaced(kClean, "\n", " \n"), "trailing space"},
        {replaced(kClean, "\n", "\r\n"), "CRLF"},
        {kClean.substr(0, kClean.size() - 1), "no newline"},
        {replaced(kClean, "\n", "\n\n"), "lines between"},
        {replaced(kClean, "\n", " "), "other breaks"},
        {kHeader + kBoard + "7 3 3 7 3 2\n6 5 6 4 2 1\n", "other breaks"},
        {kHeader + kBoard + "wall: " + kWall, "text"},
        {replaced(kClean, " ", ","), "separators"}};
    props::Wordings wordings;
    for (const auto& [text, flaw] : cases) {
        GameReader reader = games_in(text);
        Game game;
        ASSERT_TRUE(reader.next(game));
        EXPECT_EQ(reader.flaw().empty(), flaw.empty()) << text;
        wordings.expect(flaw, std::string(reader.flaw()));
    }
}

}  // namespace
}  // namespace ruins::harness
