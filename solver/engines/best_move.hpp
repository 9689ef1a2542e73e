// How the engines that play one game at a time rank its moves.
#pragma once

#include "solver/bitboard/rotations.hpp"

namespace ruins::detail {

/// A move's key is its score in the top byte over its tie bonus, so the best move has the largest.
inline constexpr int kScoreShift = 24;
constexpr int tie_bonus(int rank) { return rank ^ (kMoveSlots - 1); }
constexpr int rank_of_key(int key) { return tie_bonus(key & (kMoveSlots - 1)); }

/// The spare slots hold an empty board, which counts as one large relic, so their keys are made
/// negative.
inline constexpr auto kKeyBits = [] {
    PerMove<Cells> bits{};
    for (int rank = 0; rank < kMoveSlots; ++rank)
        bits[rank] = rank < kMoves ? tie_bonus(rank) : Cells{1} << 31;
    return bits;
}();

/// The best move and its first wave, which has no holes on a dead turn.
struct BestMove {
    int rank;
    Bitboard board;
    Cells holes;
};

}  // namespace ruins::detail
