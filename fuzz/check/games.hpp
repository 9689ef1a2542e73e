// Which games a solution is given. Each depends only on the seed and its number.
#pragma once

#include <ruins/game.hpp>

#include <vector>

namespace ruins::check {

/// With the longest legal wall. It stays legal, and its answer stays the same.
Game padded(const Game& game);

/// The built-in games, then fresh ones of every profile.
Game search_game(std::uint64_t seed, std::uint64_t number);

/// The first evidence for a name, padded: short games from each level of the stage tests, and the
/// built-in ones, on which every known mistake shows.
std::vector<Game> opening_games();

/// Padded, and in a mix that false diagnoses are known not to survive.
Game evidence_game(std::uint64_t seed, std::uint64_t number);

}  // namespace ruins::check
