// Small changes to a game. An engine that keeps something from one game to the next goes wrong on a
// game that nearly repeats the last, and libFuzzer mutates its inputs with these too.
#pragma once

#include <ruins/game.hpp>

#include "fuzz/base/random.hpp"

namespace ruins::harness {

/// Makes a change or a few, or none. The game stays playable.
void vary(Game& game, Random& random);

/// As vary(), for a legal game that is to stay legal.
void vary_legally(Game& game, Random& random);

}  // namespace ruins::harness
