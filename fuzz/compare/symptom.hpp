// Tells bugs apart by the first step that differs, and finds the game that shows one best.
#pragma once

#include "fuzz/compare/comparison.hpp"

namespace ruins::harness {

/// The engine and the kind of the first step that differs, such as `simd:tie`. The kinds are `move`
/// (one that takes fewer pieces, or none), `tie`, `rotation`, `relics`, `refill`, `stop`, and
/// `outcome` if no step differs or none was told. An external engine has `crash`, `timeout`,
/// `overrun` and `range` too.
std::string symptom_of(const Disagreement& disagreement, const Engines& engines);

/// Whether the two are of one kind.
bool are_alike(const Disagreement& a, const Disagreement& b);

/// The engine of `found`. An external engine plays through the entry that failed, and no other.
Engine suspect_of(const Disagreement& found, const Engines& engines);

struct Example {
    Game game;
    Disagreement disagreement;
    int original_numbers;  ///< Before it was shrunk.
};

/// A small game with the symptom of `found`: a legal one whose printed answer differs, if `game` or
/// a bounded search gives one. Nothing if `game` does not show the symptom when it is played alone.
std::optional<Example> clearest_example(const Game& game, const Disagreement& found,
                                        const Engines& engines, const InstructionSet& set,
                                        const Stop& stop = {});

}  // namespace ruins::harness
