#include "solver/bitboard/relics.hpp"
#include "solver/engines/engines.hpp"
#include "solver/engines/interleaved-inl.hpp"
#include "solver/engines/plain_trials.hpp"

namespace ruins::detail {
namespace {

BestMove find_best_move(const Bitboard& board) {
    const Planes<PerMove<Cells>> boards = after_every_move(board);
    const auto board_after = [&](int rank) {
        return Bitboard{boards[0][rank], boards[1][rank], boards[2][rank]};
    };
    PerMove<Cells> holes;
    const int rank = best_rank(
        [&](int tried) { return holes[tried] = portable::relic_cells(board_after(tried)); });
    return {rank, board_after(rank), holes[rank]};
}

}  // namespace

void play_scalar(const Packed& packed, const Results& results) {
    portable::play_interleaved<find_best_move, TableDeposit>(packed, results);
}

}  // namespace ruins::detail
