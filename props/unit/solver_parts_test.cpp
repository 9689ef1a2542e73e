// What whole games do not reach in the solver, or do not pin down.
#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <ruins/solver.hpp>

#include <set>

#include "solver/bitboard/deposit.hpp"
#include "solver/bitboard/geometry.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/engines/engines.hpp"
#include "solver/text.hpp"

namespace ruins::props {
namespace {

using namespace detail;

Game some_game(int turn_limit, int wall_size) {
    Game game{turn_limit, wall_size};
    for (int i = 0; i < kCells; ++i) game.board[i / kSide][i % kSide] = 1 + i % 3;
    for (int i = 0; i < kMaxWall; ++i) game.wall[i] = 1 + (i + i / 7) % kColours;
    return game;
}

TEST(SolverParts, MembersAreTheSetBitsLowestFirst) {
    std::vector<int> members;
    for (const int cell : Members{only(0) | only(1) | only(24)}) members.push_back(cell);
    EXPECT_EQ(members, (std::vector{0, 1, 24}));
}

TEST(SolverParts, CountsEachBitOfAWord) {
    for (int count = 1; count <= 32; ++count) EXPECT_EQ(count_cells(~0U >> (32 - count)), count);
    EXPECT_EQ(kAllCells, only(kCells) - 1);
}

TEST(SolverParts, ABitboardHasEachPieceAtItsCell) {
    Board board;
    for (int i = 0; i < kCells; ++i) board[i / kSide][i % kSide] = 1 + i % kColours;
    const Bitboard bits = to_bitboard(board);
    EXPECT_EQ(to_board(bits), board);
    for (int i = 0; i < kCells; ++i)
        EXPECT_EQ(piece_at(bits, cell_index(i / kSide, i % kSide)), 1 + i % kColours) << i;
}

TEST(SolverParts, ACellSpreadsAlongItsLinksAndNoOthers) {
    const Cells centre = cell_at(2, 2);
    EXPECT_EQ(portable::spread(centre, {kHasCellAbove, 0}), rectangle(1, 2, 3, 1));
    EXPECT_EQ(portable::spread(centre, {0, kHasCellOnRight}), rectangle(2, 1, 1, 3));
}

TEST(SolverParts, NewValuesHoldNothing) {
    EXPECT_EQ(Game().turn_limit, 1);
    EXPECT_EQ(Game().wall_size, 0);
    EXPECT_EQ(Outcome().turns, 0);
    EXPECT_EQ(Choice().score, 0);
    EXPECT_EQ(Choice().best, 0U);
    EXPECT_EQ(Step(), (Step{Move::of(0, 0, 0), 0, {}, 0}));
    EXPECT_EQ(Move(), (Move{0, 0, 0, 0}));
    EXPECT_FALSE(Step().is_move());
    EXPECT_TRUE(Step{move_of_rank(0)}.is_move());
}

TEST(SolverParts, PackedGamesGrowAndShrink) {
    const Game game = some_game(1, kMaxWall);
    const PackedSingle single(game);
    PackedGames packed;
    for (const std::size_t count : {1, 2, 40, 3, 41}) {
        packed.assign(std::vector(count, game));
        const Packed view = packed.view();
        ASSERT_EQ(view.games.size(), count);
        EXPECT_EQ(view.walls.pieces_from(view.games.back().wall_end - kCells - 7),
                  single.view().walls.pieces_from(kMaxWall - kCells - 7));
    }
}

/// Only a sanitizer sees the read, which would be just past the last window.
TEST(SolverParts, NothingIsDrawnForAGameThatRanOffTheLastWall) {
    Game one_colour{1, kMaxWall};
    for (auto& row : one_colour.board) row.fill(1);
    one_colour.wall.fill(1);
    const std::vector games{some_game(3, kMaxWall), one_colour, one_colour, one_colour};
    for (const InstructionSet& set : runnable_instruction_sets()) {
        PackedGames packed;
        packed.assign(games, set);
        for (const auto engine : {play_batch, play_simd}) {
            std::vector<Outcome> outcomes(games.size());
            std::vector<Trace> traces(games.size());
            engine(packed.view(), {outcomes, traces}, set);
            EXPECT_GT(outcomes.front().turns, 0);
            EXPECT_EQ(outcomes.back().ending, Ending::kWallExhausted);
        }
    }
}

TEST(SolverParts, PlayTakesAFewGamesOrAboutOneChunk) {
    const Game game = some_game(1, 100);
    for (const std::size_t count : {0, 1, 2, 2047, 2048, 2049}) {
        std::vector<Outcome> outcomes(count);
        play(std::vector(count, game), outcomes);
        EXPECT_TRUE(outcomes == std::vector(count, play(game))) << count;
    }
}

TEST(SolverParts, PlayOverwritesEachOutcomeOfSeveralChunks) {
    const std::array kinds{some_game(1, 100), some_game(1, 0), some_game(2, 100)};
    const std::array expected{play(kinds[0]), play(kinds[1]), play(kinds[2])};
    std::vector<Game> games;
    std::vector<Outcome> outcomes;
    for (int i = 0; i <= 2 * 2048; ++i) {
        games.push_back(kinds[i % 3]);
        outcomes.push_back({.turns = -(i % 8)});
    }
    play(games, outcomes);
    for (std::size_t i = 0; i < games.size(); ++i) ASSERT_TRUE(outcomes[i] == expected[i % 3]) << i;
}

TEST(SolverParts, PackingChecksEveryPieceAndNothingPastTheWall) {
    PackedGames packed;
    for (const InstructionSet& set : runnable_instruction_sets()) {
        for (const int size : {0, 1, 6, 7, 31, 32, 33, 127, 128, 129, 160, 300, kMaxWall}) {
            Game game = some_game(1, size);
            std::fill(game.wall.begin() + size, game.wall.end(), 0);
            EXPECT_TRUE(packed.try_assign({&game, 1}, set)) << set.name << ' ' << size;
            for (int i = 0; i < kCells + size; ++i) {
                Game bad = game;
                (i < kCells ? bad.board[i / kSide][i % kSide] : bad.wall[i - kCells]) = i % 2 * 8;
                ASSERT_FALSE(packed.try_assign({&bad, 1}, set))
                    << set.name << ' ' << size << ' ' << i;
            }
        }
    }
}

TEST(SolverParts, PackingRefusesBadPiecesAmongAnyOthers) {
    PackedGames packed;
    for (const InstructionSet& set : runnable_instruction_sets()) {
        for (Piece others = 0; others <= kColours + 1; ++others) {
            Game game{1, 100};
            for (auto& row : game.board) row.fill(others);
            game.wall.fill(others);
            game.wall[50] = kColours + 1;
            EXPECT_FALSE(packed.try_assign({&game, 1}, set)) << set.name << ' ' << int{others};
        }
    }
}

TEST(SolverParts, PackingHasRoomForAMillionGames) { EXPECT_GE(PackedGames::kMaxGames, 1'000'000U); }

TEST(SolverParts, ParseRefusesTheNumbersNextToThePieces) {
    std::string text = to_text(some_game(1, 1));
    for (const char piece : {'0', '8'}) {
        text[text.size() - 2] = piece;
        EXPECT_THROW(parse(text), ParseError) << piece;
    }
}

TEST(SolverParts, InstructionSetsHaveTheirOwnNamesAndSlots) {
    std::set<std::string> names;
    std::set<std::pair<std::size_t, bool>> forms;
    for (const InstructionSet& set : runnable_instruction_sets()) {
        EXPECT_TRUE(std::ranges::none_of(set.name, [](char c) { return c >= 'A' && c <= 'Z'; }));
        EXPECT_TRUE(names.insert(set.name).second) << set.name;
        EXPECT_TRUE(forms.emplace(set.slot, set.pdep).second) << set.name;
    }
    for (const InstructionSet& set : runnable_instruction_sets()) {
        EXPECT_TRUE(forms.contains({set.slot, false})) << set.name;
        EXPECT_TRUE(names.contains(set.name.substr(0, set.name.find("-nopdep")))) << set.name;
        EXPECT_EQ(set.pdep, names.contains(set.name + "-nopdep")) << set.name;
        EXPECT_EQ(set.pdep, set.name.starts_with("avx") && !set.name.ends_with("-nopdep"));
    }
    EXPECT_TRUE(std::ranges::is_sorted(runnable_instruction_sets(), {}, &InstructionSet::slot));
}

TEST(SolverParts, TheBestInstructionSetIsAsWideAsTheCpuAllows) {
    if ((hwy::SupportedTargets() & HWY_AVX2) == 0) GTEST_SKIP() << "This CPU has no AVX2.";
    EXPECT_TRUE(best_instruction_set().name.starts_with("avx")) << best_instruction_set().name;
}

TEST(SolverParts, PdepComesWithAvx2) {
    EXPECT_EQ(has_pdep(HWY_AVX2), HWY_ARCH_X86_64 != 0);
    EXPECT_FALSE(has_pdep(HWY_SSE4));
}

TEST(SolverParts, ATableOfOneFormServesEverySlot) {
    const InstructionSet set{"", 1};
    EXPECT_EQ(compiled_for(set, std::array{7}), 7);
    EXPECT_EQ(compiled_for(set, std::array{7, 8}), 8);
    EXPECT_FALSE(set.pdep);
}

std::string error_for_k(const std::string& word) {
    try {
        parse(word + " 0\n");
    } catch (const ParseError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(SolverParts, AnErrorQuotesUpTo24PrintableCharacters) {
    for (const std::string& word : {std::string(24, 'x'), std::string("!~")})
        EXPECT_TRUE(error_for_k(word).find(word) != std::string::npos) << word;
    for (const std::string& word :
         {std::string(25, 'x'), std::string("x\x7F"), std::string("x\x1F")})
        EXPECT_EQ(error_for_k(word), error_for_k(std::string(99, 'y')));
    EXPECT_NE(error_for_k("x\x7F"), error_for_k("1"));
}

TEST(SolverParts, TheFastParserNeedsAnM) {
    Game game;
    EXPECT_FALSE(parse_clean(to_text(some_game(1, 0)).erase(1, 2), game));
    EXPECT_FALSE(parse_clean(to_text(some_game(1, 0)).erase(2, 1), game));
}

TEST(SolverParts, TheFastParserNeedsTheWallThatMPromises) {
    Game game;
    EXPECT_FALSE(parse_clean(to_text(some_game(1, 0)).replace(2, 1, "3"), game));
}

TEST(SolverParts, BothParsersReadTheLargestAndTheSmallestGames) {
    for (const Game& game : {some_game(kMaxTurns, kMaxWall), some_game(1, 0), some_game(9, 1)}) {
        const std::string text = to_text(game);
        EXPECT_EQ(parse(text), game);
        Game clean;
        ASSERT_TRUE(parse_clean(text, clean)) << text;
        EXPECT_EQ(clean, game);
    }
}

}  // namespace
}  // namespace ruins::props
