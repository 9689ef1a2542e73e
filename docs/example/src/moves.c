#include "rules.h"

static void rotate(Board* board, int row, int column) {
    for (int colour = 0; colour < COLOURS; ++colour) {
        const uint32_t old = board->colours[colour];
        for (int down = -1; down <= 1; ++down)
            for (int right = -1; right <= 1; ++right) {
                const uint32_t to = cell_at(row + right, column - down);
                board->colours[colour] &= ~to;
                if (old & cell_at(row + down, column + right)) board->colours[colour] |= to;
            }
    }
}

int make_best_move(Board* board) {
    Board trials[3][3];
    for (int i = 0; i < 9; ++i) trials[i / 3][i % 3] = *board;
    int most = 0;
    /* Of equal moves the first wins, so this order settles ties. */
    for (int turns = 1; turns <= 3; ++turns)
        for (int column = 1; column <= 3; ++column)
            for (int row = 1; row <= 3; ++row) {
                Board* trial = &trials[row - 1][column - 1];
                rotate(trial, row, column);
                const int taken = __builtin_popcount(relics_on(trial));
                if (taken > most) most = taken, *board = *trial;
            }
    return most;
}
