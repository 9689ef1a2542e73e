#pragma once

#include <ruins/detail/step.hpp>

#include "reference/rules.hpp"

namespace ruins::reference {

/// The method of the published Python solution, played by `rules`. Under mistaken rules a turn may
/// print nothing, so an outcome's `turns` counts the scores printed.
void play_dfs(std::span<const Game> games, const detail::Results& results, const Rules& rules = {});

struct Trial {
    detail::Move move;
    int value;  ///< What the choice is made by: under the true rules, the first wave's score.
};

/// The moves that `rules` try on the starting board of `game`, in their tie-break order.
std::vector<Trial> try_moves(const Game& game, const Rules& rules = {});

}  // namespace ruins::reference
