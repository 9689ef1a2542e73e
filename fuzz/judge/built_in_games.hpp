#pragma once

#include <ruins/game.hpp>

#include <vector>

namespace ruins::judge {

/// The statement's two examples, then the traps: corpus/examples and corpus/traps, compiled in.
const std::vector<Game>& built_in_games();

}  // namespace ruins::judge
