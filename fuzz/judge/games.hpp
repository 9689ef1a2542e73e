// Which games a solution is given. Each depends only on the seed and its number.
#pragma once

#include <ruins/game.hpp>

namespace ruins::judge {

/// With the longest legal wall. It stays legal, and its answer stays the same.
Game padded(const Game& game);

/// The built-in games, then fresh ones of every profile.
Game hunting_game(std::uint64_t seed, std::uint64_t number);

/// Padded, and in a mix that false diagnoses are known not to survive.
Game evidence_game(std::uint64_t seed, std::uint64_t number);

}  // namespace ruins::judge
