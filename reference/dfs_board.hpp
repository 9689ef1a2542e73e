// What the dfs engine does to a board: turning a square and finding relics.
#pragma once

#include <ruins/detail/step.hpp>

#include "reference/rules.hpp"

namespace ruins::reference {

/// Counted from 0, row 0 on top.
struct Place {
    int row;
    int column;
};

struct Relic {
    std::vector<Place> places;  ///< The first is the one that a scan by rows meets first.
    int recounted_size = 0;     ///< Its size under RelicRules::Recount, where that applies.
};

Board rotated(Board board, detail::Move move);

/// In the order that a scan by rows meets them.
std::vector<Relic> find_relics(const Board& board, const Rules& rules = {});

}  // namespace ruins::reference
