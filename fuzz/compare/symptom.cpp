#include "fuzz/compare/symptom.hpp"

#include "fuzz/games/legality.hpp"
#include "fuzz/games/shrinker.hpp"
#include "reference/dfs_board.hpp"

namespace ruins::harness {
namespace {

/// How well a game shows a symptom. Running off a short wall hides what the engine really prints.
enum Clarity : std::uint8_t { kNotShown, kInSteps, kOffTheWall, kInTheAnswer };

std::size_t pieces_taken_after(const Step& move) {
    std::size_t pieces = 0;
    for (const auto& relic : reference::find_relics(detail::to_board(move.board)))
        pieces += relic.places.size();
    return pieces;
}

const char* kind_of(const Disagreement& disagreement) {
    const auto& [expected, got] = std::tie(disagreement.expected, disagreement.got);
    if (disagreement.unobserved || expected.trace == got.trace) return "outcome";
    const auto [right, wrong] = std::ranges::mismatch(expected.trace, got.trace);
    if (right == expected.trace.end() || wrong == got.trace.end()) {
        const bool got_ended = wrong == got.trace.end();
        const Ending ending = (got_ended ? got : expected).outcome.ending;
        if (!(got_ended ? right : wrong)->is_move()) return "relics";
        if (ending == Ending::kWallExhausted) return "relics";
        return ending == Ending::kDeadTurn && got_ended ? "move" : "stop";
    }
    if (right->vanished != wrong->vanished) return "relics";
    if (!right->is_move()) return "refill";
    if (right->move == wrong->move) return right->board == wrong->board ? "refill" : "rotation";
    return pieces_taken_after(*right) == pieces_taken_after(*wrong) ? "tie" : "move";
}

}  // namespace

std::string symptom_of(const Disagreement& disagreement, const Engines& engines) {
    return engines[disagreement.engine].name + ':' + kind_of(disagreement);
}

std::optional<Example> clearest_example(const Game& game, const Disagreement& found,
                                        const Engines& engines, const InstructionSet& set,
                                        const Stop& stop) {
    Comparison pair({engines.front(), engines[found.engine]}, set);
    const auto shown_by = [&](const Game& candidate) {
        auto shown = pair.run(candidate);
        if (shown && std::string_view(kind_of(*shown)) != kind_of(found)) shown.reset();
        return shown;
    };
    const auto clarity_of = [&](const Game& candidate) {
        const auto shown = shown_by(candidate);
        if (!shown) return kNotShown;
        if (!shown->changes_output()) return kInSteps;
        return shown->exhausts_wall() ? kOffTheWall : kInTheAnswer;
    };
    const auto as_clear_as = [&](Clarity clarity) {
        return [&, clarity](const Game& candidate) { return clarity_of(candidate) >= clarity; };
    };
    const Clarity clarity = clarity_of(game);
    if (clarity == kNotShown) return std::nullopt;

    std::optional<Game> better;
    if (clarity < kInTheAnswer || !is_legal(game))
        better = legal_stand_in(game, as_clear_as(kInTheAnswer), stop);
    if (!better && !is_legal(game)) better = legal_stand_in(game, as_clear_as(clarity), stop);
    const Game large = better.value_or(game);
    const Clarity kept = std::max(clarity, clarity_of(large));
    const Game small = shrink(large, as_clear_as(kept), Polish::kLowerPieces, stop);
    auto shown = shown_by(small);
    if (!shown) return std::nullopt;
    shown->engine = found.engine;
    return Example{small, *shown, numbers_in(large)};
}

}  // namespace ruins::harness
