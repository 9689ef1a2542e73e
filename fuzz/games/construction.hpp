// The tools that boards and walls are made with.
#pragma once

#include <stdexcept>

#include "fuzz/base/random.hpp"
#include "fuzz/games/legality.hpp"
#include "solver/bitboard/deposit.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::harness {

using detail::Bitboard;
using detail::Cells;
using detail::count_cells;
using detail::Members;
using detail::only;

/// A wave whose holes are about to be filled.
struct Wave {
    Bitboard board;  ///< It still holds the pieces that vanish.
    Cells holes;
    int turn;       ///< From 1.
    int number;     ///< Within the turn, from 1.
    int wall_left;  ///< Of the longest legal wall, once these holes are filled.
};

/// From 25 digits, row by row.
Board board_of(std::string_view digits);

Cells relics_on(const Bitboard& board);

constexpr Bitboard painted(Bitboard board, Cells cells, int piece) {
    for (int plane = 0; plane < detail::kPlanes; ++plane)
        board[plane] = (board[plane] & ~cells) | ((piece >> plane & 1) != 0 ? cells : 0);
    return board;
}

constexpr Cells cells_holding(const Bitboard& board, int piece) {
    Cells cells = detail::kAllCells;
    for (int plane = 0; plane < detail::kPlanes; ++plane)
        cells &= (piece >> plane & 1) != 0 ? board[plane] : ~board[plane];
    return cells;
}

inline Cells any_one_of(Cells cells, Random& random) {
    for (int skipped = random.below(count_cells(cells)); skipped > 0; --skipped) cells &= cells - 1;
    return cells & -cells;
}

/// The cells that touch `cells` and are not among them.
Cells around(Cells cells);

/// `board` with those of `cells` drawn again whose pieces are above `colours`.
Bitboard within_colours(Bitboard board, Cells cells, Random& random, int colours);

/// `board` with uniformly random pieces from 1 to `colours` in `cells`.
[[gnu::always_inline]] inline Bitboard scattered(Bitboard board, Cells cells, Random& random,
                                                 int colours = kColours) {
    // Three random bits for every cell at once, drawn again where they make no piece. Two draws
    // a round, the halves of a word, are nearly always enough, so the loop is predictable.
    board = painted(board, cells, 0);
    for (Cells empty = cells; empty != 0;) {
        const std::array drawn{random.bits(), random.bits(), random.bits()};
        const std::uint64_t gives_piece = drawn[0] | drawn[1] | drawn[2];
        const Cells still_empty = empty & ~static_cast<Cells>(gives_piece);
        for (int plane = 0; plane < detail::kPlanes; ++plane)
            board[plane] |= (drawn[plane] & empty) | (drawn[plane] >> 32 & still_empty);
        empty = still_empty & ~(gives_piece >> 32);
    }
    return colours == kColours ? board : within_colours(board, cells, random, colours);
}

/// A board without a relic. Uniform among such boards if it has all the colours.
Bitboard quiet_board(Random& random, int colours = kColours);

/// `board` with its relics redrawn until none is left.
Bitboard quietened(Bitboard board, Random& random, int colours = kColours);

/// Repeats `attempt` until it succeeds. With a sound solver that takes a few tries, so a broken one
/// ends in an error here, and not in a hang.
void until_it_works(const char* what, auto attempt) {
    constexpr int kMostTries = 20'000;
    for (int tries = 0; tries < kMostTries; ++tries)
        if (attempt()) return;
    throw std::logic_error(std::string("cannot make ") + what + ". Is the solver broken?");
}

/// The waves that follow a move, with the wall taken from `position` on.
struct Chain {
    Chain(const Bitboard& start, int rank, const Game& game, int position = 0);
    /// On the first turn.
    Chain(const Game& game, int rank) : Chain(detail::to_bitboard(game.board), rank, game) {}

    Bitboard board;  ///< Once it has settled.
    int score = 0;
    bool ran_off_the_wall = false;
};

/// The first result of `draw` that is `wanted`, or the last of `tries`.
Bitboard first_that(int tries, auto draw, auto wanted) {
    Bitboard board = draw();
    while (--tries > 0 && !wanted(board)) board = draw();
    return board;
}

/// Lengthens the wall to `size` with random pieces.
void extend_wall(Game& game, int size, Random& random, int colours = kColours);

/// Puts the pieces in `cells` at `wall` in refill order, and may spoil the seven places after them.
using CopyToWall = void(Piece* wall, const Bitboard& board, Cells cells);

CopyToWall* wall_copier(const detail::InstructionSet& set);

}  // namespace ruins::harness
