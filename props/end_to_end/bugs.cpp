// Bugs for scratch_checkout.py, which switches them on and has the linker wrap them around our
// code.
#include <thread>

#include "solver/bitboard/packing.hpp"

using namespace ruins::detail;
using Buffer = std::span<std::uint8_t>;

constexpr bool kRelics = false;
constexpr bool kRotation = false;
constexpr bool kNarrow = false;  ///< On the most portable instruction set alone.
constexpr bool kStuck = false;   ///< In the mutator.

void play_simd_rightly(const Packed&, const Results&, const InstructionSet&) asm(
    "__real__ZN5ruins6detail9play_simdERKNS0_6PackedERKNS0_7ResultsERKNS0_14InstructionSetE");
void play_simd_wrongly(const Packed& packed, const Results& results, const InstructionSet& set) asm(
    "__wrap__ZN5ruins6detail9play_simdERKNS0_6PackedERKNS0_7ResultsERKNS0_14InstructionSetE");
[[gnu::weak]] std::size_t mutate_rightly(Buffer, std::size_t, unsigned, std::size_t) asm(
    "__real__ZN5ruins7fuzzing12mutate_gamesESt4spanIhLm18446744073709551615EEmjm");
std::size_t mutate_wrongly(Buffer buffer, std::size_t size, unsigned seed, std::size_t most) asm(
    "__wrap__ZN5ruins7fuzzing12mutate_gamesESt4spanIhLm18446744073709551615EEmjm");

void play_simd_wrongly(const Packed& packed, const Results& results, const InstructionSet& set) {
    play_simd_rightly(packed, results, set);
    const bool is_narrow = kNarrow && set.name == runnable_instruction_sets().back().name;
    for (std::size_t i = 0; i < packed.games.size(); ++i) {
        const Bitboard& board = packed.games[i].board;
        const bool relics = (kRelics && board[0] % 17 == 3) || is_narrow;
        const bool rotation = kRotation && board[1] % 101 == 7;
        if (results.outcomes[i].turns == 0 || (!relics && !rotation)) continue;
        ++results.outcomes[i].scores[0];
        if (results.traces.empty()) continue;
        if (relics) results.traces[i][1].vanished ^= 1;
        if (rotation) results.traces[i][0].board[0] ^= 1;
    }
}

std::size_t mutate_wrongly(Buffer buffer, std::size_t size, unsigned seed, std::size_t most) {
    if (kStuck) std::this_thread::sleep_for(std::chrono::hours(1));
    return mutate_rightly(buffer, size, seed, most);
}
