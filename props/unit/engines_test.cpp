// The compiled engines against the reference, on every instruction set. These are the first tests
// that scripts/mutate runs, so they are short, and take nothing from the harness.
#include "solver/engines/engines.hpp"

#include <gtest/gtest.h>

#include "fuzz/base/random.hpp"
#include "props/support/gate_boards.hpp"
#include "reference/dfs.hpp"
#include "reference/dfs_board.hpp"
#include "reference/reference.hpp"

namespace ruins::props {
namespace {

using namespace detail;

using Play = void (*)(const Packed&, const Results&, const InstructionSet&);

struct Played {
    /// What an engine leaves unwritten must not pass for an answer.
    explicit Played(std::size_t games)
        : outcomes(games, {.turns = kMaxTurns, .ending = Ending::kWallExhausted}), traces(games) {}

    std::vector<Outcome> outcomes;
    std::vector<Trace> traces;
};

enum class Compare { kSteps, kAlsoUnobserved };

void expect_reference(Play play, std::span<const Game> games, Compare compare = Compare::kSteps) {
    Played expected(games.size());
    reference::play_reference(games, {expected.outcomes, expected.traces});
    PackedGames packed;
    for (const InstructionSet& set : runnable_instruction_sets()) {
        packed.assign(games, set);
        Played got(games.size());
        play(packed.view(), {got.outcomes, got.traces}, set);
        for (std::size_t i = 0; i < games.size(); ++i)
            ASSERT_TRUE(got.outcomes[i] == expected.outcomes[i] &&
                        got.traces[i] == expected.traces[i])
                << set.name << '\n'
                << to_text(games[i]);
        if (compare == Compare::kSteps) continue;
        Played unobserved(games.size());
        play(packed.view(), {unobserved.outcomes}, set);
        ASSERT_TRUE(unobserved.outcomes == expected.outcomes) << set.name;
    }
}

/// With `colours` of the seven pieces. Fewer make more waves.
Game random_game(int turn_limit, int wall_size, int colours, Random& random) {
    Game game{turn_limit, wall_size};
    const int lowest = random.between(1, kColours + 1 - colours);
    for (auto& row : game.board)
        for (Piece& piece : row) piece = lowest + random.below(colours);
    for (Piece& piece : game.wall) piece = lowest + random.below(colours);
    return game;
}

/// More than the widest round holds, with every ending, the longest wall and the largest score.
std::vector<Game> assorted_games() {
    Random random(1);
    std::vector<Game> games(600);
    for (int i = 0; i < std::ssize(games); ++i) {
        const int turn_limit = random.between(1, 3);
        games[i] = random_game(turn_limit, i % 70, random.between(3, kColours), random);
    }
    for (int size = kMaxWall - 10; size <= kMaxWall; ++size)
        games.push_back(random_game(kMaxTurns, size, 1 + size % kColours, random));

    // One colour for 39 waves, and then no two neighbours alike.
    Game& one_long_turn = games.emplace_back(random_game(2, kMaxWall, 1, random));
    for (int i = 0; i < kCells; ++i) one_long_turn.wall[kMaxWall - 1 - i] = 1 + i % 2;

    for (int tries = 0; tries < 100; ++tries) {
        const Game game = random_game(kMaxTurns, kMaxWall, kColours, random);
        Outcome outcome;
        reference::play_reference({&game, 1}, {{&outcome, 1}});
        if (outcome.turns < kMaxTurns) continue;
        games.push_back(game);
        return games;
    }
    throw std::logic_error("no game lasts a hundred turns");
}

TEST(Engines, AllPlayAFewGames) {
    Random random(1);
    std::vector<Game> games(40);
    for (int i = 0; i < std::ssize(games); ++i)
        games[i] = random_game(1 + i % 3, 7 * i, kColours - i % 5, random);
    for (const Play play : {play_batch, play_simd, play_scalar_for})
        ASSERT_NO_FATAL_FAILURE(expect_reference(play, games));
}

TEST(Engines, BatchPlaysAssortedGames) {
    expect_reference(play_batch, assorted_games(), Compare::kAlsoUnobserved);
}

TEST(Engines, SimdPlaysAssortedGames) {
    expect_reference(play_simd, assorted_games(), Compare::kAlsoUnobserved);
}

TEST(Engines, ScalarPlaysAssortedGames) {
    expect_reference(play_scalar_for, assorted_games(), Compare::kAlsoUnobserved);
}

/// One board with a relic takes its whole round through the general circuit.
TEST(Engines, BatchPlaysTheGateBoardsBesideARelic) {
    Random random(1);
    std::vector<Game> games;
    for (const Game& game : gate_games())
        games.insert(games.end(), {game, random_game(1, 0, 1, random)});
    expect_reference(play_batch, games);
}

TEST(Engines, AllPlayTheQuietGateBoardsTogether) {
    std::vector<Game> games = gate_games();
    std::erase_if(games,
                  [](const Game& game) { return !reference::find_relics(game.board).empty(); });
    ASSERT_FALSE(games.empty());
    expect_reference(play_batch, games);
    expect_reference(play_simd, games);
    expect_reference(play_scalar_for, games);
}

TEST(Engines, BatchPlaysEachGateBoardAlone) {
    for (const Game& game : gate_games())
        ASSERT_NO_FATAL_FAILURE(expect_reference(play_batch, {&game, 1}));
}

TEST(Engines, BatchSeesARelicOfThreeInEveryPlaceAndShape) {
    std::array<bool, kCells> in_three{true, true, true};
    do {
        Game game;  // No other neighbours are alike.
        for (int i = 0; i < kCells; ++i)
            game.board[i / kSide][i % kSide] = in_three[i] ? kColours : 1 + i % 3;
        if (reference::find_relics(game.board).empty()) continue;
        ASSERT_NO_FATAL_FAILURE(expect_reference(play_batch, {&game, 1}));
    } while (std::ranges::prev_permutation(in_three).found);
}

TEST(Engines, SimdTellsEveryMovesScoreAndEveryTiedMove) {
    for (const Game& game : gate_games()) {
        const std::vector<reference::Trial> trials = reference::try_moves(game);
        const auto best = std::ranges::max_element(trials, {}, &reference::Trial::value);
        std::uint32_t tied = 0;
        for (const auto& [move, value] : trials)
            if (value == best->value) tied |= 1U << rank_of(move);
        const Bitboard board = to_bitboard(game.board);
        for (const InstructionSet& set : runnable_instruction_sets()) {
            const Choice choice = choose_move(board, set);
            ASSERT_TRUE(choice.score == best->value && choice.best == tied &&
                        to_board(rotated(board, choice.rank())) ==
                            reference::rotated(game.board, best->move))
                << set.name << '\n'
                << to_text(game);
            const BestMove made = make_best_move(board, set);
            ASSERT_TRUE(made.rank == choice.rank() && made.board == rotated(board, made.rank) &&
                        std::popcount(made.holes) == choice.score)
                << set.name << '\n'
                << to_text(game);
            const PerMove<int> keys = keys_of_moves(board, set);
            for (const auto& [move, value] : trials)
                ASSERT_EQ(score_of_rank(keys, rank_of(move)), value) << set.name << '\n'
                                                                     << to_text(game);
            ASSERT_LE(*std::max_element(keys.begin() + kMoves, keys.end()), 0) << set.name;
        }
    }
}

}  // namespace
}  // namespace ruins::props
