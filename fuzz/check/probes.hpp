// The stage tests: games in levels, each level needing one more rule than those below it. They are
// the same for every seed: ruins-find-probes wrote them to probes.txt, which is compiled in.
#pragma once

#include "fuzz/games/construction.hpp"

namespace ruins::check {

using harness::Chain;

enum class Level {
    kMoves,   ///< One turn and one wave. Only one move scores, and it makes one relic of three.
    kRelics,  ///< One best move and one wave, with relics at the edges, larger ones, and two at
              ///< once.
    kWaves,   ///< One best move, and later waves.
    kChoice,  ///< Several moves score, one of them most. Each would give another answer.
    kTies,    ///< Several score most. Each would give another answer.
    kTurns,   ///< Several turns, with no tie.
    kStop,    ///< The same, ending in a dead turn with turns to spare.
};

inline constexpr std::array kLevels{Level::kMoves, Level::kRelics, Level::kWaves, Level::kChoice,
                                    Level::kTies,  Level::kTurns,  Level::kStop};

/// The wall of a one-turn probe: room for mistaken play, yet no trouble for too small an array.
inline constexpr int kProbeWall = 60;

/// Those of Level::kMoves are in the order of their moves' ranks.
const std::vector<Game>& probes(Level level);

/// For a slip that shows in few ties.
std::vector<Game> more_tie_probes();

/// The board that the move of this rank turns into `after`.
detail::Bitboard before_move(const detail::Bitboard& after, int rank);

detail::Choice first_choice(const Game& game);

/// The board once the first move is made.
detail::Bitboard after_move(const Game& probe);

std::vector<int> wave_sizes(const Game& probe);

/// A probe of the three lowest levels, with a wall that makes no second wave in any order.
Game without_later_waves(Game probe);

/// Games in which another move, the best of its board, leads to the very position that the probe's
/// move does. Only the move differs, and not the relics to be found.
std::vector<Game> twins(const Game& probe);

}  // namespace ruins::check
