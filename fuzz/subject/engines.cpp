#include "fuzz/subject/engines.hpp"

#include "fuzz/base/named.hpp"
#include "reference/dfs.hpp"
#include "reference/reference.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::harness {
namespace {

Engine naive(std::string_view name, std::string_view summary, auto play) {
    return {std::string(name), std::string(summary),
            [play](const GameBatch& batch, const Results& to) { play(batch.games, to); }};
}

/// Those that take an instruction set are the vector engines.
Engine bitboard(const char* name, const char* summary, auto play, const auto&... set) {
    return {name,
            summary,
            [=](const GameBatch& batch, const Results& to) { play(batch.packed, to, set...); },
            {.plays_packed = true, .plays_in_bulk = sizeof...(set) > 0}};
}

auto dfs_by(const reference::Rules& rules) {
    return [rules](std::span<const Game> games, const Results& to) { play_dfs(games, to, rules); };
}

}  // namespace

Engines engines_for(const InstructionSet& set) {
    return {
        reference_engine(),
        naive("dfs", "Stack flood fill, after the published Python solution.", dfs_by({})),
        bitboard("scalar", "Portable bitboards, no intrinsics.", detail::play_scalar),
        bitboard("simd", "One game, its 27 moves across vector lanes.", detail::play_simd, set),
        bitboard("batch", "Hundreds of games at once, bit-sliced.", detail::play_batch, set),
    };
}

const Engine& engine_named(std::span<const Engine> engines, std::string_view name) {
    return find_named(engines, name, "engine");
}

Engine reference_engine() {
    return naive("reference", "Grids and breadth-first search, after the published C solution.",
                 reference::play_reference);
}

Engine fastest_engine(const InstructionSet& set) {
    return bitboard("fastest", "", detail::play_fastest, set);
}

Engine planted(const reference::Mistake& mistake) {
    return naive(mistake.name, mistake.summary, dfs_by(mistake.rules()));
}

Outcome outcome_of(const Game& game, const Engine& engine) {
    Outcome outcome;
    engine.play({{&game, 1}, detail::PackedSingle(game).view()}, {{&outcome, 1}});
    return outcome;
}

Playthrough playthrough_of(const Game& game, const Engine& engine) {
    Playthrough played;
    const Results results{{&played.outcome, 1}, {&played.trace, 1}};
    engine.play({{&game, 1}, detail::PackedSingle(game).view()}, results);
    return played;
}

}  // namespace ruins::harness
