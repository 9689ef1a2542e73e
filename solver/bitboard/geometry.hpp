// Masks and moves in the bit layout drawn in <ruins/detail/step.hpp>, all derived at compile time.
#pragma once

#include <ruins/detail/step.hpp>

#include <bit>

namespace ruins::detail {

/// Index distances to the neighbour above and to the neighbour on the right.
inline constexpr int kUp = 1;
inline constexpr int kRight = kSide;

constexpr bool holds(Cells set, int cell) { return (set >> cell & 1U) != 0; }

/// The numbers of the set bits, lowest first: `for (const int cell : Members{holes})`.
struct Members {
    std::uint64_t left;

    constexpr Members begin() const { return *this; }
    static constexpr Members end() { return {0}; }
    constexpr int operator*() const { return std::countr_zero(left); }
    constexpr void operator++() { left &= left - 1; }
    constexpr bool operator==(const Members&) const = default;
};

constexpr Cells only(int cell) { return Cells{1} << cell; }

constexpr Cells rectangle(int top, int left, int height, int width) {
    Cells cells = 0;
    for (int row = top; row < top + height; ++row)
        for (int column = left; column < left + width; ++column) cells |= cell_at(row, column);
    return cells;
}

inline constexpr Cells kAllCells = rectangle(0, 0, kSide, kSide);
inline constexpr Cells kFirstColumn = rectangle(0, 0, kSide, 1);
inline constexpr Cells kHasCellAbove = rectangle(1, 0, kSide - 1, kSide);
inline constexpr Cells kHasCellOnRight = rectangle(0, 0, kSide, kSide - 1);

/// How many sets of cells one column has.
inline constexpr int kColumnPatterns = 1 << kSide;

inline constexpr int kSquares = 9;
inline constexpr int kAngles = 3;
inline constexpr int kMoves = kAngles * kSquares;

/// Moves are ranked in tie-break order: by angle, then column, then row.
inline constexpr auto kRankedMoves = [] {
    std::array<Move, kMoves> moves;
    for (int rank = 0; rank < kMoves; ++rank)
        moves[rank] = Move::of(1 + rank / kSquares, 1 + rank % 3, 1 + rank / 3 % 3);
    return moves;
}();

constexpr Move move_of_rank(int rank) { return kRankedMoves[rank]; }

constexpr int rank_of(Move move) {
    return (move.quarter_turns - 1) * kSquares + (move.column - 1) * 3 + move.row - 1;
}

/// The nine squares are numbered as the ranks of their quarter turns.
constexpr Move quarter_turn_of(int square) { return move_of_rank(square); }

/// The cells that `move` turns, and their centre.
constexpr Cells square_of(Move move) { return rectangle(move.row - 1, move.column - 1, 3, 3); }

/// The cell whose piece `move` brings to cell `index`.
constexpr int source_cell(Move move, int index) {
    int down = (kSide - 1 - index % kSide) - move.row;
    int across = index / kSide - move.column;
    if (down < -1 || down > 1 || across < -1 || across > 1) return index;
    for (int turn = 0; turn < move.quarter_turns; ++turn) {
        const int old_down = down;
        down = -across;
        across = old_down;
    }
    return cell_index(move.row + down, move.column + across);
}

}  // namespace ruins::detail
