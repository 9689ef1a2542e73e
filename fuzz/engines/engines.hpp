// The one list of engines, which feeds the command line, the tests, the fuzzers and the benchmarks.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reference/mistakes.hpp"
#include "solver/bitboard/packing.hpp"

namespace ruins::harness {

using detail::Results;
using detail::Step;
using detail::Trace;

/// The same games in both forms: naive engines play the first, bitboard engines the second.
struct GameBatch {
    std::span<const Game> games;
    detail::Packed packed;
};

struct Engine {
    enum class Kind { kNaive, kBitboard, kPlanted };

    std::string name;
    Kind kind;
    std::string summary;
    std::function<void(const GameBatch&, const Results&)> play;
};

/// The form of the vector engines named by $RUINS_TARGET, or else the fastest.
const detail::InstructionSet& chosen_target();

/// The reference comes first.
std::vector<Engine> engines_for(const detail::InstructionSet& target);

const std::vector<Engine>& engines();
const Engine& engine_named(std::string_view name);

/// The dfs engine, deliberately wrong.
Engine planted(const reference::Mistake& mistake);
const reference::Mistake& mistake_named(std::string_view name);

/// All that an engine has to say about one game.
struct Playthrough {
    Outcome outcome;
    Trace trace;
};

Outcome outcome_of(const Game& game, const Engine& engine);
Playthrough playthrough_of(const Game& game, const Engine& engine);

/// The engine whose word is final.
inline const Engine& reference_engine() { return engines().front(); }

}  // namespace ruins::harness
