// A game is played as it is built, and the wall is whatever its profile puts into the holes, so it
// cannot run out. This is hot, so it inlines the relic rule, and brings Highway with it.
#pragma once

#include "fuzz/games/construction.hpp"
#include "solver/bitboard/relics.hpp"

namespace ruins::harness {

using detail::portable::relic_cells;

/// Plays up to `turn_limit` turns from the quiet board `start`, with `steer(wave)` giving the board
/// after each refill, and makes `game` the result, with just the wall that it used. A turn that
/// would outrun the longest legal wall is dropped. Returns how many turns scored: with none, the
/// game is not legal.
int unfold(Game& game, const Bitboard& start, int turn_limit, auto steer) {
    game.turn_limit = turn_limit;
    game.wall_size = 0;
    game.board = detail::to_board(start);
    const detail::InstructionSet& target = detail::best_instruction_set();
    CopyToWall* const copy_to_wall = wall_copier(target);
    Bitboard board = start;
    for (int turn = 1; turn <= turn_limit; ++turn) {
        const detail::BestMove best = detail::make_best_move(board, target);
        if (best.holes == 0) return turn - 1;
        board = best.board;
        int used = game.wall_size;
        int number = 0;
        for (Cells holes = best.holes; holes != 0; holes = relic_cells(board)) {
            Piece* const wall = &game.wall[used];
            used += count_cells(holes);
            if (used > kMaxLegalWall) return game.turn_limit = turn - 1;
            board = steer(Wave{board, holes, turn, ++number, kMaxLegalWall - used});
            copy_to_wall(wall, board, holes);
        }
        game.wall_size = used;
    }
    return turn_limit;
}

}  // namespace ruins::harness
