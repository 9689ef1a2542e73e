// The bitboard engines. None of them allocates, except to record a trace.
#pragma once

#include "solver/bitboard/packing.hpp"
#include "solver/cpu/instruction_set.hpp"
#include "solver/engines/best_move.hpp"

namespace ruins::detail {

/// Portable C++, one move after another.
void play_scalar(const Packed& packed, const Results& results);

/// The same source, as the compiler makes it for a recent CPU if `set` is for one.
void play_scalar_for(const Packed& packed, const Results& results, const InstructionSet& set);

/// One game at a time, its 27 moves across vector lanes.
void play_simd(const Packed& packed, const Results& results, const InstructionSet& set);

/// Hundreds of games at a time, one bit of a vector each.
void play_batch(const Packed& packed, const Results& results, const InstructionSet& set);

/// Whichever of the two suits the number of games.
inline void play_fastest(const Packed& packed, const Results& results, const InstructionSet& set) {
    // A round of the batch engine costs the same however empty it is.
    constexpr std::size_t kFewestForBatch = 64;
    (packed.games.size() < kFewestForBatch ? play_simd : play_batch)(packed, results, set);
}

/// The public play() of one game and of many, in the form for `set`.
Outcome play_one(const Game& game, const InstructionSet& set);
void play_many(std::span<const Game> games, std::span<Outcome> outcomes, const InstructionSet& set);

struct Choice {
    int score = 0;           ///< Of the best first wave; 0 on a dead turn.
    std::uint32_t best = 0;  ///< One bit for the rank of each move with that score.

    int rank() const { return std::countr_zero(best); }
};

/// The simd engine's view of a turn, for those who build or describe games.
Choice choose_move(const Bitboard& board, const InstructionSet& set = best_instruction_set());

/// The same move, made.
BestMove make_best_move(const Bitboard& board, const InstructionSet& set = best_instruction_set());

/// The key of every move, by slot. That of a spare slot is 0 or less.
PerMove<int> keys_of_moves(const Bitboard& board,
                           const InstructionSet& set = best_instruction_set());

constexpr int score_of_rank(const PerMove<int>& keys, int rank) {
    return keys[slot_of_rank(rank)] >> kScoreShift;
}

}  // namespace ruins::detail
