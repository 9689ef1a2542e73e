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
    constexpr std::array kFaults{"crash", "timeout", "overrun", "range"};
    if (disagreement.fault) return kFaults[static_cast<int>(disagreement.fault->kind)];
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

bool are_alike(const Disagreement& a, const Disagreement& b) {
    return std::string_view(kind_of(a)) == kind_of(b);
}

Engine suspect_of(const Disagreement& found, const Engines& engines) {
    return found.entry ? through(engines[found.engine], *found.entry) : engines[found.engine];
}

std::optional<Example> clearest_example(const Game& game, const Disagreement& found,
                                        const Engines& engines, const InstructionSet& set,
                                        const Stop& stop) {
    // Only an external engine can be so slow that this cuts the search short.
    constexpr Seconds kMostTime{30};
    const Stopwatch stopwatch;
    Comparison pair({engines.front(), suspect_of(found, engines)}, set);
    const auto shown_by = [&](const Game& candidate, bool short_limit) {
        const auto shown = pair.run_afresh({&candidate, 1}, short_limit);
        return shown && are_alike(*shown, found) ? shown : std::nullopt;
    };
    const auto clarity_of = [&](const Game& candidate) {
        if (found.entry && stopwatch.elapsed() > kMostTime) return kNotShown;
        const auto shown = shown_by(candidate, true);
        if (!shown) return kNotShown;
        if (shown->fault) return kInTheAnswer;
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
    const Polish polish = found.is_timeout() ? Polish::kNone : Polish::kLowerPieces;
    const Game small = shrink(large, as_clear_as(kept), polish, stop);
    auto shown = shown_by(small, false);
    if (!shown) return std::nullopt;
    shown->engine = found.engine;
    return Example{small, *shown, numbers_in(large)};
}

}  // namespace ruins::harness
