#include "solver/bitboard/relics.hpp"
#include "solver/engines/engines.hpp"
#include "solver/engines/interleaved-inl.hpp"

namespace ruins::detail {
namespace {

/// Written as plain loops over the moves, which an optimiser is free to vectorise.
BestMove find_best_move(const Bitboard& board) {
    constexpr int kSlots = (kMoves + 3) / 4 * 4;
    Planes<PerMove<Cells>> boards;
    for (int plane = 0; plane < kPlanes; ++plane) {
        const auto rows = rotation_rows(board[plane]);
        for (int rank = 0; rank < kSlots; ++rank)
            boards[plane][rank] =
                rows[0][rank] | rows[1][rank] | rows[2][rank] | rows[3][rank] | rows[4][rank];
    }
    const auto board_after = [&](int rank) {
        return Bitboard{boards[0][rank], boards[1][rank], boards[2][rank]};
    };

    PerMove<Cells> holes;
    PerMove<int> keys;
    for (int rank = 0; rank < kSlots; ++rank) {
        holes[rank] = portable::relic_cells(board_after(rank));
        keys[rank] = count_cells(holes[rank]) << kScoreShift | tie_bonus(rank);
    }
    int best = 0;
    for (int rank = 0; rank < kMoves; ++rank) best = std::max(best, keys[rank]);
    const int rank = rank_of_key(best);
    return {rank, board_after(rank), holes[rank]};
}

}  // namespace

void play_scalar(const Packed& packed, const Results& results) {
    portable::play_interleaved<find_best_move, TableDeposit>(packed, results);
}

}  // namespace ruins::detail
