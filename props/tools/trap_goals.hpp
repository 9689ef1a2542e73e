// What the traps must do between them: reach each legal situation, and expose each catalogue entry.
#pragma once

#include "fuzz/games/situations.hpp"

namespace ruins::props {

/// The situations, then the entries.
using Goals = std::bitset<256>;

Goals all_goals();
Goals situations_reached(const Game& game);

/// Those of `wanted` that `game` meets. An entry is exposed if the printed answer changes, and not
/// merely because the mistaken player runs off a wall that is long enough for the right one.
Goals goals_met(const Game& game, const Goals& wanted = all_goals());

std::string describe(const Goals& goals);

}  // namespace ruins::props
