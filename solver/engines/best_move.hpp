// How the engines that play one game at a time rank its moves.
#pragma once

#include "solver/bitboard/rotations.hpp"

namespace ruins::detail {

/// A move's key has its score in the top byte, then its rank inverted, and its slot in the lowest
/// five bits. So the best move has the largest key, and the key says where that move is.
inline constexpr int kScoreShift = 24;
inline constexpr int kRankShift = 16;
constexpr int rank_of_key(int key) { return ~key >> kRankShift & (kMoveSlots - 1); }
constexpr int slot_of_key(int key) { return key & (kMoveSlots - 1); }

/// The keys for a score of 0, with ones in the unused bits. Those of the spare slots are negative.
inline constexpr auto kKeyBits = [] {
    constexpr Cells kAboveSlot = only(kScoreShift) - kMoveSlots;
    PerMove<Cells> bits{};
    bits.fill(only(31));
    for (int rank = 0; rank < kMoves; ++rank)
        bits[slot_of_rank(rank)] = (kAboveSlot ^ rank << kRankShift) | slot_of_rank(rank);
    return bits;
}();

/// The best move and its first wave, which has no holes on a dead turn.
struct BestMove {
    int rank;
    Bitboard board;
    Cells holes;
};

}  // namespace ruins::detail
