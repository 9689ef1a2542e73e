// Quiet boards on which the choice of move is hard: large scores, close rivals, ties. Random boards
// never get there. The search for the highest takes seconds, so ruins-find-hard-boards does it once
// and hard_boards.txt keeps the boards, one of each kind, for the profiles to start from.
#pragma once

#include "fuzz/games/construction.hpp"

namespace ruins::harness {

/// The rules' move on a board, and the one that they would take without it.
struct Contest {
    int winner;
    int score;
    int rival;
    int rival_score;

    int lead() const { return score - rival_score; }
};

Contest contest_on(const Bitboard& board);

inline constexpr int kSymmetries = 8;

/// `board` mirrored or turned as a whole. Its moves keep their scores, but under other ranks.
Bitboard reflected(const Bitboard& board, int symmetry);

/// Changes a piece of `cells` up to `steps` times, where that leaves the board quiet and
/// `accept(board)` agrees.
Bitboard hill_climb(Bitboard board, Random& random, int steps, auto accept,
                    Cells cells = detail::kAllCells) {
    while (steps-- > 0) {
        // Large relics are made of the pieces that are there already.
        const int piece = random.one_in(8) ? random.between(1, kColours)
                                           : detail::piece_at(board, random.below(detail::kCells));
        const Bitboard changed = painted(board, any_one_of(cells, random), piece);
        if (changed != board && relics_on(changed) == 0 && accept(changed)) board = changed;
    }
    return board;
}

enum class Goal {
    kSize,     ///< A best move of 3 to 25 pieces, each size equally often.
    kLargest,  ///< Each move equally often, winning with its largest_score().
    kRival,    ///< A large second move, most often just one point behind.
    kTie,      ///< No lead, likewise.
};

Bitboard hard_board_for(Goal goal, Random& random);

/// The most with which the search has seen this move win.
int largest_score(int rank);

}  // namespace ruins::harness
