// Makes a failing game smaller while it keeps failing.
#pragma once

#include <ruins/game.hpp>

#include <functional>
#include <optional>
#include <vector>

#include "fuzz/subject/engines.hpp"

namespace ruins::harness {

/// Fewer numbers first, then fewer turns, then lower pieces. There is no endless descent.
bool is_smaller(const Game& a, const Game& b);

/// With a wall of `size`. Pieces added to reach it cycle through the colours.
Game with_wall_size(Game game, int size);

/// `game` from before each of its turns, with K as it would be there and all the wall left.
std::vector<Game> resumptions(const Game& game, Subject& engine = *reference_engine());

/// A legal game for which `fails` holds: `game` from one of its turns, with another K and wall, or
/// else a generated one. The search is bounded, and the same for the same answers.
std::optional<Game> legal_stand_in(const Game& game, const std::function<bool(const Game&)>& fails,
                                   const Stop& stop = {});

/// Lower pieces are easier on the eye, but take hundreds of tries.
enum class Polish { kLowerPieces, kNone };

/// The smallest game found for which `fails` holds, as it does for `game`. It is legal if `game`
/// is. The search is bounded, and the same for the same answers.
Game shrink(Game game, const std::function<bool(const Game&)>& fails,
            Polish polish = Polish::kLowerPieces, const Stop& stop = {});

}  // namespace ruins::harness
