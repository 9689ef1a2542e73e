// What the engines accept.
#pragma once

#include <ruins/game.hpp>

#include <stdexcept>

namespace ruins::detail {

constexpr bool is_piece(int value) { return value >= 1 && value <= kColours; }

constexpr bool are_pieces(std::span<const Piece> values) {
    // No early exit, so that the loop vectorises. Zero wraps round to 255.
    Piece highest = 0;
    for (const Piece value : values) highest = std::max(highest, static_cast<Piece>(value - 1));
    return highest < kColours;
}

constexpr bool is_turn_limit(int turns) { return turns >= 1 && turns <= kMaxTurns; }

constexpr bool is_wall_size(int size) { return size >= 0 && size <= kMaxWall; }

inline bool is_playable(const Game& game) {
    static_assert(offsetof(Game, wall) == offsetof(Game, board) + sizeof(Board));
    const auto* const pieces = reinterpret_cast<const Piece*>(&game) + offsetof(Game, board);
    return is_turn_limit(game.turn_limit) && is_wall_size(game.wall_size) &&
           are_pieces({pieces, sizeof(Board) + game.wall_size});
}

[[noreturn]] inline void refuse_unplayable() {
    throw std::invalid_argument("a game needs K 1 to 100, M 0 to 1000 and pieces 1 to 7");
}

}  // namespace ruins::detail
