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

// Given popcnt, g++ would count the cells of one move at a time. A build that has it throughout
// cannot drop it for one function, and keeps to its own flags.
#if defined(__x86_64__) && !defined(__POPCNT__)
[[gnu::target("avx2,bmi,bmi2,no-popcnt"), gnu::flatten]]
#endif
void play_with_avx2(const Packed& packed, const Results& results) {
    portable::play_interleaved<find_best_move, TableDeposit>(packed, results);
}

}  // namespace

void play_scalar(const Packed& packed, const Results& results) {
    portable::play_interleaved<find_best_move, TableDeposit>(packed, results);
}

void play_scalar_for(const Packed& packed, const Results& results, const InstructionSet& set) {
    // Every set with pdep has AVX2.
    (set.pdep ? play_with_avx2 : play_scalar)(packed, results);
}

}  // namespace ruins::detail
