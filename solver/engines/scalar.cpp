#include "solver/bitboard/relics.hpp"
#include "solver/engines/engines.hpp"
#include "solver/engines/interleaved-inl.hpp"
#include "solver/engines/plain_trials.hpp"

namespace ruins::detail {
namespace {

BestMove find_best_move(const Bitboard& board) {
    const Planes<PerMove<Cells>> boards = after_every_move(board);
    const auto board_after = [&](int slot) {
        return Bitboard{boards[0][slot], boards[1][slot], boards[2][slot]};
    };
    PerMove<Cells> holes;
    const int key = largest_key(
        [&](int slot) { return holes[slot] = portable::relic_cells(board_after(slot)); });
    return {rank_of_key(key), board_after(slot_of_key(key)), holes[slot_of_key(key)]};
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
