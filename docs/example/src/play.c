#include <ruins/engine.h>

#include "rules.h"

static const uint8_t* refill(Board* board, uint32_t holes, const uint8_t* wall) {
    for (int colour = 0; colour < COLOURS; ++colour) board->colours[colour] &= ~holes;
    for (int column = 0; column < SIDE; ++column)
        for (int row = SIDE - 1; row >= 0; --row)
            if (holes & cell_at(row, column)) board->colours[*wall++ - 1] |= cell_at(row, column);
    return wall;
}

int ruins_play(int turn_limit, const uint8_t* pieces, const uint8_t* wall, int wall_size,
               int* scores) {
    (void)wall_size; /* A legal game's wall never runs out. */
    Board board = {{0}};
    for (int i = 0; i < SIDE * SIDE; ++i)
        board.colours[pieces[i] - 1] |= cell_at(i / SIDE, i % SIDE);
    int turn = 0;
    for (; turn < turn_limit && make_best_move(&board); ++turn) {
        const uint8_t* before = wall;
        for (uint32_t holes; (holes = relics_on(&board));) wall = refill(&board, holes, wall);
        scores[turn] = (int)(wall - before);
    }
    return turn;
}
