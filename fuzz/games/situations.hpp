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

/// Bit numbers in Situations. The first five each begin a range.
enum Situation {                                       // NOLINT(readability-enum-initial-value)
    kTieSettled = 0,                                   ///< Plus the TieLevel.
    kMoveWins = kTieSettled + 3,                       ///< Plus the move's rank.
    kDeadTurnTwo = kMoveWins + detail::kMoves,         ///< Plus the turn, less 2.
    kMoveOfThree = kDeadTurnTwo + kMaxLegalTurns - 1,  ///< Plus the best move's score, less 3.
    kLargestMove = kMoveOfThree + detail::kCells - 2,  ///< Plus the move's rank.
    kBigMove = kLargestMove + detail::kMoves,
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
    kFirstHighRival,
    kLaterHighRival,
    kFirstHighTie,
    kLaterHighTie,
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

void count_in(Census& census, const Situations& reached);

}  // namespace ruins::harness
