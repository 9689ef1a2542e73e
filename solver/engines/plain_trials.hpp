// The scalar engine's trial of every move, as plain loops that an optimiser is free to vectorise.
#pragma once

#include "solver/bitboard/deposit.hpp"
#include "solver/engines/best_move.hpp"

namespace ruins::detail {

/// kMoves rounded up to the smallest vectors.
inline constexpr int kPlainSlots = (kMoves + 3) / 4 * 4;

[[gnu::always_inline]] inline Planes<PerMove<Cells>> after_every_move(const Bitboard& board) {
    Planes<PerMove<Cells>> boards;
    for (int plane = 0; plane < kPlanes; ++plane) {
        const auto rows = rotation_rows(board[plane]);
        for (int rank = 0; rank < kPlainSlots; ++rank)
            boards[plane][rank] =
                rows[0][rank] | rows[1][rank] | rows[2][rank] | rows[3][rank] | rows[4][rank];
    }
    return boards;
}

/// `holes_after(rank)` gives a move's first wave.
int best_rank(auto holes_after) {
    int best = 0;
    for (int rank = 0; rank < kPlainSlots; ++rank) {
        const Cells key = count_cells(holes_after(rank)) << kScoreShift | kKeyBits[rank];
        best = std::max(best, static_cast<int>(key));
    }
    return rank_of_key(best);
}

}  // namespace ruins::detail
