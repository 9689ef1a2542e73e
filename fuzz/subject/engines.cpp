#include "fuzz/subject/engines.hpp"

#include <ranges>

#include "fuzz/base/errors.hpp"
#include "reference/dfs.hpp"
#include "reference/reference.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::harness {
namespace {

class Engine : public Subject {
  public:
    Engine(Identity identity, PlayFunction function, Traits given)
        : Subject(std::move(identity), given), play_(std::move(function)) {}

    Played play(const GameBatch& batch, const Results& results, const Limits& /*limits*/) override {
        const Stopwatch stopwatch;
        play_(batch, results);
        return {batch.size(), std::nullopt, stopwatch.elapsed()};
    }

    std::shared_ptr<Subject> for_another_job() const override {
        return std::make_shared<Engine>(*this);
    }

  private:
    PlayFunction play_;
};

std::shared_ptr<Subject> naive(Subject::Identity identity, auto play) {
    return make_engine(std::move(identity),
                       [play](const GameBatch& batch, const Results& to) { play(batch.games, to); },
                       {.is_naive = true});
}

std::shared_ptr<Subject> bitboard(Subject::Identity identity, auto play, const InstructionSet& set,
                                  bool plays_in_bulk = true) {
    return make_engine(
        std::move(identity),
        [=](const GameBatch& batch, const Results& to) { play(batch.packed, to, set); },
        {.plays_packed = true, .plays_in_bulk = plays_in_bulk});
}

auto dfs_by(const reference::Rules& rules) {
    return [rules](std::span<const Game> games, const Results& to) { play_dfs(games, to, rules); };
}

}  // namespace

std::shared_ptr<Subject> make_engine(Subject::Identity identity, PlayFunction play, Traits traits) {
    return std::make_shared<Engine>(std::move(identity), std::move(play), traits);
}

Subjects engines_for(const InstructionSet& set) {
    return {
        reference_engine(),
        naive({"dfs", "Stack flood fill, after the published Python solution."}, dfs_by({})),
        bitboard({"scalar", "Portable bitboards, no intrinsics."}, detail::play_scalar_for, set,
                 /*plays_in_bulk=*/false),
        bitboard({"simd", "One game, its 27 moves across vector lanes."}, detail::play_simd, set),
        bitboard({"batch", "Hundreds of games at once, bit-sliced."}, detail::play_batch, set),
    };
}

std::shared_ptr<Subject> engine_named(const Subjects& engines, std::string_view name) {
    for (const auto& engine : std::views::reverse(engines))
        if (engine->id.name == name) return engine;
    throw_unknown_name(name, "engine");
}

const std::shared_ptr<Subject>& reference_engine() {
    static const auto engine =
        naive({"reference", "Grids and breadth-first search, after the published C solution."},
              reference::play_reference);
    return engine;
}

std::shared_ptr<Subject> fastest_engine(const InstructionSet& set) {
    return bitboard({"fastest"}, detail::play_fastest, set);
}

std::shared_ptr<Subject> planted(const reference::Mistake& mistake) {
    const std::string name(mistake.name);
    return naive({.name = name, .plant = name}, dfs_by(mistake.rules()));
}

Outcome outcome_of(const Game& game, Subject& engine) {
    Outcome outcome;
    engine.play({{&game, 1}, detail::PackedSingle(game).view()}, {{&outcome, 1}}, {});
    return outcome;
}

Playthrough playthrough_of(const Game& game, Subject& engine) {
    Playthrough played;
    const Results results{{&played.outcome, 1}, {&played.trace, 1}};
    engine.play({{&game, 1}, detail::PackedSingle(game).view()}, results, {});
    return played;
}

}  // namespace ruins::harness
