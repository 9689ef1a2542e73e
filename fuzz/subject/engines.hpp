// The one list of engines, which feeds the command line, the tests, the fuzzers and the benchmarks.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "reference/mistakes.hpp"
#include "solver/bitboard/packing.hpp"

namespace ruins::harness {

using detail::InstructionSet;
using detail::Results;
using detail::Step;
using detail::Trace;

/// The same games in both forms: naive engines play the first, bitboard engines the second.
struct GameBatch {
    std::span<const Game> games;
    detail::Packed packed;
};

struct Capabilities {
    /// It plays the packed form alone, and fast enough for millions of games.
    bool plays_packed = false;
    /// It fills traces. Otherwise only its outcomes are compared.
    bool tells_steps = true;
    /// It is quick enough to keep up in the bulk comparison.
    bool plays_in_bulk = false;
};

struct External;

struct Engine {
    std::string name;
    std::string summary;
    std::function<void(const GameBatch&, const Results&)> play;
    Capabilities can{};
    std::shared_ptr<const External> external{};  ///< Null for our own engines.
};

using Engines = std::vector<Engine>;

/// The reference comes first.
Engines engines_for(const InstructionSet& set);

const Engine& engine_named(std::span<const Engine> engines, std::string_view name);

/// The engine whose word is final.
Engine reference_engine();

/// Whichever bitboard engine suits the number of games.
Engine fastest_engine(const InstructionSet& set = detail::best_instruction_set());

/// The dfs engine, deliberately wrong.
Engine planted(const reference::Mistake& mistake);

/// All that an engine has to say about one game.
struct Playthrough {
    Outcome outcome;
    Trace trace;
};

Outcome outcome_of(const Game& game, const Engine& engine = reference_engine());
Playthrough playthrough_of(const Game& game, const Engine& engine = reference_engine());

}  // namespace ruins::harness
