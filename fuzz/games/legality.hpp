// What the statement promises of a game. Somebody else's solution is only ever given legal games.
#pragma once

#include <ruins/game.hpp>

#include <string>
#include <vector>

namespace ruins::harness {

inline constexpr int kMaxLegalTurns = 10;
inline constexpr int kMinLegalWall = 10;
inline constexpr int kMaxLegalWall = 300;

/// The promises that `game`, which plays out as `outcome`, breaks.
std::vector<std::string> broken_promises(const Game& game, const Outcome& outcome);

/// Quick, as it trusts the solver to find relics.
bool keeps_promises(const Game& game, const Outcome& outcome);

bool begins_with_relic(const Game& game);

/// Asks the reference engine for the outcome.
bool is_legal(const Game& game);

/// The pieces that the finished turns took from the wall.
int pieces_used(const Outcome& outcome);

/// How many numbers the game's text has.
inline int numbers_in(const Game& game) { return 2 + kSide * kSide + game.wall_size; }

}  // namespace ruins::harness
