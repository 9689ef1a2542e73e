// Names a guest's mistakes as those of a whole program are named.
#pragma once

#include "fuzz/engines/guest.hpp"
#include "fuzz/judge/naming.hpp"

namespace ruins::judge {

/// `seat` fails on `game`, which is legal.
Naming name_mistakes(harness::Seat& seat, const Game& game, std::uint64_t seed, const Stop& stop);

}  // namespace ruins::judge
