#pragma once

#include <ruins/detail/step.hpp>

namespace ruins::harness {

/// Where a step stands in its game.
struct Moment {
    detail::Bitboard board;  ///< Before the step.
    int turn = 0;            ///< From 1.
    int wave = 0;            ///< From 1; 0 for the move.
};

/// Calls `visit(moment, step)` for each of `steps`. Returns the last moment, with its step done.
Moment walk(const detail::Bitboard& start, std::span<const detail::Step> steps, auto visit) {
    Moment now{start};
    for (const detail::Step& step : steps) {
        now.turn += static_cast<int>(step.is_move());
        now.wave = step.is_move() ? 0 : now.wave + 1;
        visit(now, step);
        now.board = step.board;
    }
    return now;
}

}  // namespace ruins::harness
