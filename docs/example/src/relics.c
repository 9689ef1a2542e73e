#include "rules.h"

/* A group of three or more is the cells with two neighbours of their colour, and their neighbours.
 */
static uint32_t relics_of(uint32_t cells) {
    const uint32_t left = cells << 1, right = cells >> 1, up = cells << ROW, down = cells >> ROW;
    const uint32_t inner = cells & ((left & right) | (up & down) | ((left | right) & (up | down)));
    return cells & (inner | inner << 1 | inner >> 1 | inner << ROW | inner >> ROW);
}

uint32_t relics_on(const Board* board) {
    uint32_t relics = 0;
    for (int colour = 0; colour < COLOURS; ++colour) relics |= relics_of(board->colours[colour]);
    return relics;
}
