#pragma once

#include <ruins/detail/step.hpp>

#include <map>
#include <optional>

#include "reference/rules.hpp"

namespace ruins::reference {

/// All that the value of a move depends on.
struct Position {
    const Game* game;
    int wall_used;
    Board board;
    ChoiceRules::Measure measure;
    RelicRules relics;
    RefillRules refill;
    bool chains;
    Faults faults;

    auto operator<=>(const Position&) const = default;
};

/// The values of the moves tried so far, by quarter turns and square. It spares most of the work of
/// playing the same games by many rules, and must not outlive them.
using Memory = std::map<Position, std::array<std::optional<int>, 36>>;

/// The method of the published Python solution, played by `rules`. Under mistaken rules a turn may
/// print nothing, so an outcome's `turns` counts the scores printed.
void play_dfs(std::span<const Game> games, const detail::Results& results, const Rules& rules = {},
              Memory* memory = nullptr);

struct Trial {
    detail::Move move;
    int value;  ///< What the choice is made by: under the true rules, the first wave's score.
};

/// The moves that `rules` try on the starting board of `game`, in their tie-break order.
std::vector<Trial> try_moves(const Game& game, const Rules& rules = {});

}  // namespace ruins::reference
