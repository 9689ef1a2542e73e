#include "fuzz/games/legality.hpp"

#include <fmt/format.h>

#include <numeric>

#include "fuzz/games/unfold.hpp"
#include "fuzz/subject/engines.hpp"
#include "reference/dfs_board.hpp"

namespace ruins::harness {
namespace {

std::vector<std::string> broken_by(const Game& game, const Outcome& outcome, bool holds_relic) {
    std::vector<std::string> broken;
    if (game.turn_limit > kMaxLegalTurns)
        broken.push_back(fmt::format("K is {}, not 1 to {}", game.turn_limit, kMaxLegalTurns));
    if (game.wall_size < kMinLegalWall || game.wall_size > kMaxLegalWall)
        broken.push_back(
            fmt::format("M is {}, not {} to {}", game.wall_size, kMinLegalWall, kMaxLegalWall));
    if (holds_relic) broken.emplace_back("the starting board holds a relic");
    if (outcome.ending == Ending::kDeadTurn && outcome.turns == 0)
        broken.emplace_back("no move scores on turn 1");
    if (outcome.ending == Ending::kWallExhausted)
        broken.push_back(fmt::format("the wall runs out in turn {}", outcome.turns + 1));
    return broken;
}

}  // namespace

std::vector<std::string> broken_promises(const Game& game, const Outcome& outcome) {
    return broken_by(game, outcome, !reference::find_relics(game.board).empty());
}

bool keeps_promises(const Game& game, const Outcome& outcome) {
    return broken_by(game, outcome, begins_with_relic(game)).empty();
}

bool begins_with_relic(const Game& game) {
    return relic_cells(detail::to_bitboard(game.board)) != 0;
}

bool is_legal(const Game& game) { return broken_promises(game, outcome_of(game)).empty(); }

int pieces_used(const Outcome& outcome) {
    const auto scores = outcome.turn_scores();
    return std::accumulate(scores.begin(), scores.end(), 0);
}

}  // namespace ruins::harness
