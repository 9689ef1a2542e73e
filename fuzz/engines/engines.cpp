#include "fuzz/engines/engines.hpp"

#include "fuzz/base/named.hpp"
#include "fuzz/linux/environment.hpp"
#include "reference/dfs.hpp"
#include "reference/reference.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::harness {
namespace {

void play_alone(const Game& game, const Engine& engine, const Results& results) {
    const detail::PackedSingle packed(game, chosen_target());
    engine.play({{&game, 1}, packed.view()}, results);
}

}  // namespace

const detail::InstructionSet& chosen_target() {
    static const detail::InstructionSet& target = []() -> const detail::InstructionSet& {
        const std::string name = system::setting("RUINS_TARGET");
        if (name.empty()) return detail::best_instruction_set();
        return find_named(detail::runnable_instruction_sets(), name, "target");
    }();
    return target;
}

std::vector<Engine> engines_for(const detail::InstructionSet& target) {
    using enum Engine::Kind;
    return {
        {"reference", kNaive, "Grids and breadth-first search, after the published C solution.",
         [](const GameBatch& batch, const Results& to) {
             reference::play_reference(batch.games, to);
         }},
        {"dfs", kNaive, "Stack flood fill, after the published Python solution.",
         [](const GameBatch& batch, const Results& to) { reference::play_dfs(batch.games, to); }},
        {"scalar", kBitboard, "Portable bitboards, no intrinsics.",
         [](const GameBatch& batch, const Results& to) { play_scalar(batch.packed, to); }},
        {"simd", kBitboard, "One game, its 27 moves across vector lanes.",
         [target](const GameBatch& batch, const Results& to) {
             play_simd(batch.packed, to, target);
         }},
        {"batch", kBitboard, "Hundreds of games at once, bit-sliced.",
         [target](const GameBatch& batch, const Results& to) {
             play_batch(batch.packed, to, target);
         }},
    };
}

const std::vector<Engine>& engines() {
    static const std::vector<Engine> list = engines_for(chosen_target());
    return list;
}

const Engine& engine_named(std::string_view name) { return find_named(engines(), name, "engine"); }

Engine planted(const reference::Mistake& mistake) {
    return {std::string(mistake.name), Engine::Kind::kPlanted, std::string(mistake.summary),
            [rules = mistake.rules()](const GameBatch& batch, const Results& to) {
                reference::play_dfs(batch.games, to, rules);
            }};
}

const reference::Mistake& mistake_named(std::string_view name) {
    return find_named(reference::catalogue(), name, "mistake");
}

Outcome outcome_of(const Game& game, const Engine& engine) {
    Outcome outcome;
    play_alone(game, engine, {{&outcome, 1}});
    return outcome;
}

Playthrough playthrough_of(const Game& game, const Engine& engine) {
    Playthrough played;
    play_alone(game, engine, {{&played.outcome, 1}, {&played.trace, 1}});
    return played;
}

}  // namespace ruins::harness
