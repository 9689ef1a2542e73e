// The game's types. Include <ruins/solver.hpp> rather than this file.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace ruins {

inline constexpr int kSide = 5;
inline constexpr int kColours = 7;
inline constexpr int kMaxTurns = 100;
inline constexpr int kMaxWall = 1000;

/// 1 to kColours.
using Piece = std::uint8_t;

/// Indexed [row][column] from 0, top row first.
using Board = std::array<std::array<Piece, kSide>, kSide>;

struct Game {
    int turn_limit = 1;  ///< K, 1 to kMaxTurns.
    int wall_size = 0;   ///< M, 0 to kMaxWall.
    Board board{};
    std::array<Piece, kMaxWall> wall{};  ///< Only the first wall_size pieces count.

    std::span<const Piece> wall_pieces() const {
        return {wall.data(), static_cast<std::size_t>(wall_size)};
    }

    friend bool operator==(const Game& a, const Game& b) {
        return a.turn_limit == b.turn_limit && a.board == b.board &&
               std::ranges::equal(a.wall_pieces(), b.wall_pieces());
    }
};

enum class Ending : std::uint8_t {
    kTurnLimit,      ///< All K turns were played.
    kDeadTurn,       ///< No move scored.
    kWallExhausted,  ///< A wave had more holes than the wall had pieces; that turn has no score.
};

struct Outcome {
    int turns = 0;  ///< How many turns were finished.
    Ending ending = Ending::kTurnLimit;
    std::array<std::uint16_t, kMaxTurns> scores{};  ///< Only the first `turns` count.

    std::span<const std::uint16_t> turn_scores() const {
        return {scores.data(), static_cast<std::size_t>(turns)};
    }

    friend bool operator==(const Outcome& a, const Outcome& b) {
        return a.ending == b.ending && std::ranges::equal(a.turn_scores(), b.turn_scores());
    }
};

}  // namespace ruins
