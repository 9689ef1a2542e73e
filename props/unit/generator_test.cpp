// What the builder reaches without any profile having been written for it.
#include "fuzz/games/generator.hpp"

#include <gtest/gtest.h>

#include "fuzz/games/construction.hpp"
#include "fuzz/games/variations.hpp"
#include "fuzz/subject/engines.hpp"
#include "fuzz/subject/walk.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::harness {
namespace {

int colours_among(const Bitboard& board, Cells cells) {
    int colours = 0;
    for (int piece = 1; piece <= kColours; ++piece)
        colours += (cells_holding(board, piece) & cells) != 0 ? 1 : 0;
    return colours;
}

TEST(Generator, SwarmGamesReachTheLimitsOfALegalGame) {
    int most_waves = 0;
    int most_colours = 0;
    int longest_streak = 0;
    int highest_score = 0;
    for (const Game& game : Generator(1, "swarm").first(5000)) {
        const Playthrough played = playthrough_of(game, *fastest_engine());
        ASSERT_TRUE(keeps_promises(game, played.outcome)) << game;
        highest_score =
            std::max<int>(highest_score, std::ranges::max(played.outcome.turn_scores()));
        detail::Move last{};
        int streak = 0;
        walk(detail::to_bitboard(game.board), played.trace,
             [&](const Moment& now, const Step& step) {
                 most_waves = std::max(most_waves, now.wave);
                 most_colours = std::max(most_colours, colours_among(now.board, step.vanished));
                 if (!step.is_move()) return;
                 streak = step.move == last ? streak + 1 : 1;
                 last = step.move;
                 longest_streak = std::max(longest_streak, streak);
             });
    }
    EXPECT_EQ(most_waves, kMaxLegalWall / 3);
    EXPECT_EQ(highest_score, kMaxLegalWall);
    EXPECT_EQ(most_colours, kColours);
    EXPECT_EQ(longest_streak, kMaxLegalTurns);
}

TEST(Generator, AGameThatNearlyRepeatsAnotherIsLegalAndNeedsOnlyItsIndex) {
    const Generator generator(1);
    const std::vector<Game> games = generator.first(2000);
    int same = 0;
    int same_board = 0;
    int same_wall = 0;
    for (std::size_t i = 1; i < games.size(); ++i) {
        const Game& game = games[i];
        ASSERT_EQ(game, generator(i));
        ASSERT_TRUE(keeps_promises(game, play(game))) << game;
        const bool has_its_wall =
            std::ranges::equal(game.wall_pieces(), games[i - 1].wall_pieces());
        const bool has_its_board = game.board == games[i - 1].board;
        ASSERT_TRUE(generator.distance_to_model(i) > 0 || game != games[i - 1]);
        same += game == games[i - 1] ? 1 : 0;
        same_board += has_its_board && !has_its_wall ? 1 : 0;
        same_wall += has_its_wall && !has_its_board ? 1 : 0;
    }
    EXPECT_GT(std::min({same, same_board, same_wall}), 10);
}

TEST(Generator, AVariedGameStaysPlayable) {
    Random random(1);
    for (Game game : Generator(1, kMix, true).first(300))
        for (int changes = 0; changes < 20; ++changes) {
            vary(game, random);
            ASSERT_EQ(parse(to_text(game)), game);
        }
}

}  // namespace
}  // namespace ruins::harness
