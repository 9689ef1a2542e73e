// The scalar engine's trial of every move, as plain loops that an optimiser is free to vectorise.
#pragma once

#include "solver/bitboard/deposit.hpp"
#include "solver/cpu/unroll.hpp"
#include "solver/engines/best_move.hpp"

namespace ruins::detail {

/// kMoves rounded up to the smallest vectors.
inline constexpr int kPlainSlots = (kMoves + 3) / 4 * 4;

[[gnu::always_inline]] inline Planes<PerMove<Cells>> after_every_move(const Bitboard& board) {
    constexpr int kAtOnce = 8;  // So few moves leave some columns alone.
    Planes<PerMove<Cells>> boards;
    RUINS_UNROLL(4)
    for (int plane = 0; plane < kPlanes; ++plane) {
        const auto rows = rotation_rows(board[plane]);
        RUINS_UNROLL(4)
        for (int first = 0; first < kPlainSlots; first += kAtOnce) {
            const int end = std::min(first + kAtOnce, kPlainSlots);
            for (int slot = first; slot < end; ++slot) {
                Cells after = board[plane];
                for (int column = first_column_of(first); column <= last_column_of(end - 1);
                     ++column)
                    after ^= rows[column][slot];
                boards[plane][slot] = after;
            }
        }
    }
    return boards;
}

/// `holes_after(slot)` gives a move's first wave.
int largest_key(auto holes_after) {
    int best = 0;
    for (int slot = 0; slot < kPlainSlots; ++slot) {
        const Cells key = count_cells(holes_after(slot)) << kScoreShift | kKeyBits[slot];
        best = std::max(best, static_cast<int>(key));
    }
    return best;
}

}  // namespace ruins::detail
