// The public interface, through <ruins/solver.hpp>, and the exact text form beneath it.
#include <gtest/gtest.h>

#include "fuzz/games/construction.hpp"
#include "fuzz/games/generator.hpp"
#include "props/support/arbitrary.hpp"
#include "props/unit/messages.hpp"
#include "solver/text.hpp"

namespace ruins {
namespace {

const std::string kBoard = "7 6 7 6 7\n6 7 6 7 6\n6 7 1 5 4\n7 6 3 2 1\n5 4 3 2 7\n";
const std::string kExample = "2 20\n" + kBoard + "3 2 3 5 2 4 6 1 3 2 5 6 2 1 5 6 7 1 2 3\n";

std::string error_for(const std::string& text) {
    try {
        parse(text);
    } catch (const ParseError& error) {
        return std::to_string(error.line()) + ": " + error.what();
    }
    return "accepted";
}

TEST(Library, PlaysTheFirstExample) {
    const Outcome outcome = play(parse(kExample));
    EXPECT_EQ(to_text(outcome), "17\n");
    EXPECT_EQ(outcome.ending, Ending::kDeadTurn);
    EXPECT_EQ(to_text(parse(kExample)), kExample);
}

TEST(Library, ReportsAWallThatIsOnePieceShort) {
    Game game = parse(kExample);
    game.wall_size = 17;
    EXPECT_EQ(to_text(play(game)), "17\n");
    game.wall_size = 16;
    EXPECT_EQ(play(game), (Outcome{0, Ending::kWallExhausted}));
    EXPECT_EQ(to_text(play(game)), "\n");
}

TEST(Library, PlaysAnyNumberOfGames) {
    const std::vector<Game> games = harness::Generator(1, harness::kMix, true).first(8192 + 70);
    for (const std::size_t count : {0, 1, 63, 64, 8192, 8193, 8192 + 70}) {
        std::vector<Outcome> outcomes(count);
        play(std::span(games).first(count), outcomes);
        for (std::size_t i = 0; i < count; ++i)
            ASSERT_EQ(outcomes[i], play(games[i])) << i << " of " << count;
    }
}

TEST(Library, WritesNothingIfAnyGameOfManyIsBad) {
    for (const std::size_t bad : {0, 4095, 4096, 8192, 8999}) {
        std::vector<Game> games(9000, parse(kExample));
        std::vector<Outcome> outcomes(games.size());
        games[bad].wall[19] = 8;
        EXPECT_THROW(play(games, outcomes), std::invalid_argument);
        EXPECT_EQ(std::ranges::count(outcomes, 0, &Outcome::turns), 9000) << bad;
    }
}

TEST(Library, HoldsBackOutcomesOfEveryLength) {
    Game longest;
    for (std::uint64_t seed = 0; seed == 0 || play(longest).turns < kMaxTurns; ++seed) {
        ASSERT_LT(seed, 100'000U);
        Random random(seed);
        longest = harness::Generator(seed, "full")(0);
        longest.turn_limit = kMaxTurns;
        harness::extend_wall(longest, kMaxWall, random);
    }
    std::vector<Game> games(4200, longest);
    for (int i = 0; i < kMaxTurns; ++i) games[i].turn_limit = i + 1;
    std::vector<Outcome> outcomes(games.size());
    play(games, outcomes);
    for (int i = 0; i <= kMaxTurns; ++i) EXPECT_EQ(outcomes[i], play(games[i])) << i;
}

TEST(Library, RefusesWhatIsNotPlayable) {
    const std::vector<void (*)(Game&)> spoilers{
        [](Game& g) { g.turn_limit = 0; },  [](Game& g) { g.turn_limit = 101; },
        [](Game& g) { g.wall_size = -1; },  [](Game& g) { g.wall.fill(1), g.wall_size = 1001; },
        [](Game& g) { g.board[0][0] = 0; }, [](Game& g) { g.board[4][4] = 8; },
        [](Game& g) { g.wall[0] = 8; },     [](Game& g) { g.wall[19] = 0; }};
    for (const auto spoil : spoilers) {
        std::vector<Game> games(2, parse(kExample));
        std::vector<Outcome> outcomes(2);
        spoil(games[1]);
        EXPECT_THROW(play(games[1]), std::invalid_argument);
        EXPECT_THROW(to_text(games[1]), std::invalid_argument);
        EXPECT_THROW(play(games, outcomes), std::invalid_argument);
        EXPECT_EQ(outcomes[0].turns, 0);
    }
    EXPECT_THROW(play(std::vector{parse(kExample)}, {}), std::invalid_argument);
    std::array<Outcome, 2> too_many;
    EXPECT_THROW(play(std::vector{parse(kExample)}, too_many), std::invalid_argument);
    EXPECT_THROW(to_text(Outcome{.turns = 101}), std::invalid_argument);
    EXPECT_THROW(to_text(Outcome{.turns = -1}), std::invalid_argument);
}

TEST(Library, PrintsTheLongestAnswer) {
    Outcome outcome{.turns = kMaxTurns};
    outcome.scores.fill(65535);
    EXPECT_EQ(to_text(outcome).size(), 600U);
    EXPECT_TRUE(to_text(outcome).ends_with("65535 65535\n"));
}

TEST(Library, EqualityLooksAtEveryPartThatCounts) {
    const Game game = parse(kExample);
    const auto changed = [](auto value, auto change) { return change(value), value; };
    EXPECT_NE(game, changed(game, [](Game& g) { ++g.turn_limit; }));
    EXPECT_NE(game, changed(game, [](Game& g) { --g.board[4][4]; }));
    EXPECT_NE(game, changed(game, [](Game& g) { ++g.wall[19]; }));
    EXPECT_EQ(game, changed(game, [](Game& g) { ++g.wall[20]; }));
    EXPECT_NE(play(game), changed(play(game), [](Outcome& o) { ++o.scores[0]; }));
    EXPECT_NE(play(game), changed(play(game), [](Outcome& o) { o.ending = Ending::kTurnLimit; }));
    EXPECT_EQ(play(game), changed(play(game), [](Outcome& o) { ++o.scores[1]; }));
}

TEST(Parse, AllowsSpacesAndAnEmptyWall) {
    EXPECT_EQ(parse(" 100\t0 \r\n" + kBoard).turn_limit, 100);
    EXPECT_EQ(parse(kExample + "\n \n"), parse(kExample));
    EXPECT_EQ(to_text(parse("1 0\n" + kBoard)), "1 0\n" + kBoard + "\n");
}

TEST(Parse, SaysWhereAndWhy) {
    const std::string escape = "1 1\n" + kBoard + "\033[2J\n";
    props::expect_refusals({{"", 1, "header"},
                            {"1 2 3\n", 1, "header"},
                            {"0 1\n", 1, "K", {"0", "1", "100"}},
                            {"101 1\n", 1, "K", {"101", "1", "100"}},
                            {"1 1001\n", 1, "M", {"1001", "0", "1000"}},
                            {"1 4294967296\n", 1, "M", {"4294967296"}},
                            {"1 1\n1 2 3 4\n", 2, "row", {"4", "5"}},
                            {"1 1\n1 2 3 4 5x\n", 2, "piece", {"5", "1", "7"}},
                            {escape, 7, "unprintable piece", {"1", "7"}},
                            {"1 1\n" + kBoard + "1 2 3\n", 7, "long wall", {"1", "3", "2"}},
                            {"1 3\n" + kBoard + "1\n", 7, "short wall", {"3", "1", "2"}},
                            {kExample + "\n17\n", 9, "more text"}},
                           error_for);
    EXPECT_NE(error_for("1 1\n1 2 3 4 5x\n").find("5x"), std::string::npos);
    EXPECT_EQ(error_for(escape).find('\033'), std::string::npos);
}

/// Whether parse_clean takes `text`, and if so, rightly.
bool is_taken(std::string_view text) {
    Game game;
    const auto clean = detail::parse_clean(text, game);
    if (!clean) return false;
    text = text.substr(0, clean->length);
    EXPECT_TRUE(text.ends_with('\n')) << text;
    EXPECT_EQ(game, parse(text)) << text;
    EXPECT_EQ(clean->exact, to_text(game) == text) << text;
    return true;
}

TEST(ParseClean, TakesEveryGameWithEachLineEnd) {
    for (const Game& made : harness::Generator(1, harness::kMix, true).first(300)) {
        for (const char* const end : {"\n", "\r\n", " \n", " \r\n"}) {
            std::string text;
            for (const char c : to_text(made)) text += c == '\n' ? end : std::string{c};
            ASSERT_TRUE(is_taken(text + "more")) << text;
            Game game;
            ASSERT_EQ(detail::parse_clean(text + "more", game)->length, text.size());
            ASSERT_EQ(game, made);
        }
    }
}

TEST(ParseClean, MisreadsNoChangeOfOneByte) {
    EXPECT_FALSE(is_taken('0' + kExample));
    for (std::size_t at = 0; at < kExample.size(); ++at) {
        EXPECT_FALSE(is_taken(std::string_view(kExample).substr(0, at)));
        for (int byte = 0; byte < 256; ++byte) {
            std::string text = kExample;
            text[at] = static_cast<char>(byte);
            const bool is_digit = byte >= '0' && byte <= '9';
            const bool keeps_layout = text == kExample || is_digit;
            EXPECT_TRUE(!is_taken(text) || keeps_layout) << text;
            is_taken(std::string(kExample).insert(at, 1, static_cast<char>(byte)));
        }
    }
}

}  // namespace
}  // namespace ruins
