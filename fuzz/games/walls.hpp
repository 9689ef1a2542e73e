// Puts pieces on a game's wall. Every piece of every generated game comes by here.
#pragma once

#include <ruins/detail/step.hpp>

#include "fuzz/base/random.hpp"
#include "solver/cpu/instruction_set.hpp"

namespace ruins::harness {

/// Lengthens the wall to `size` with random pieces.
void extend_wall(Game& game, int size, Random& random, int colours = kColours);

/// Puts the pieces in `cells` at `wall` in refill order, and may spoil the seven places after them.
using CopyToWall = void(Piece* wall, const detail::Bitboard& board, detail::Cells cells);

CopyToWall* wall_copier(const detail::InstructionSet& set);

}  // namespace ruins::harness
