// For an external engine that fails only after other games, or beside them: finds which it needs.
#pragma once

#include "fuzz/compare/symptom.hpp"

namespace ruins::harness {

struct Neighbours {
    std::vector<Game> games;
    Disagreement disagreement;  ///< When a fresh process plays them in order.
};

/// Few and small games out of `found.list of games`, which holds `game`. Just that one if it fails
/// alone in any way, or if they all pass this time; all of them after Ctrl-C.
Neighbours least_neighbours(const Game& game, const Disagreement& found, const Engines& engines,
                            const InstructionSet& set, const Stop& stop);

/// Whether an external engine fails each of several times that it plays `games` afresh. One that
/// fails by chance would otherwise be said to need those games.
bool always_fails(std::span<const Game> games, const Disagreement& found, const Engines& engines,
                  const InstructionSet& set);

}  // namespace ruins::harness
