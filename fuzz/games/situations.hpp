// The situations of the game, and which of them a game reaches.
#pragma once

#include <bitset>
#include <string>
#include <valarray>

#include "fuzz/games/legality.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::harness {

/// What settles the choice between the best move and the next one with its score.
enum class TieLevel { kAngle, kColumn, kRow, kNoTie };

TieLevel tie_level(detail::Choice choice);

/// Bit numbers in Situations. The first three each begin a range.
enum Situation {                                // NOLINT(readability-enum-initial-value)
    kTieSettled = 0,                            ///< Plus the TieLevel.
    kMoveWins = kTieSettled + 3,                ///< Plus the move's rank.
    kDeadTurnTwo = kMoveWins + detail::kMoves,  ///< Plus the turn, less 2.
    kBigMove = kDeadTurnTwo + kMaxLegalTurns - 1,
    kBigWave,
    kWholeBoardWave,
    kLongChain,
    kWallUsedUp,
    kLongestWallUsedUp,
    kFewColours,
    kSmallestGame,
    kRing,
    kSnake,
    kBlock,
    kLegalSituations,
    kStartingRelic = kLegalSituations,
    kDeadTurnOne,
    kExhaustedWall,
    kSituations,
};

using Situations = std::bitset<kSituations>;

/// `outcome` and `trace` come from an engine that plays by the true rules.
Situations situations_in(const Game& game, const Outcome& outcome, const detail::Trace& trace);

std::string situation_name(int situation);

/// How many games reached each situation.
using Census = std::valarray<std::uint64_t>;

}  // namespace ruins::harness
