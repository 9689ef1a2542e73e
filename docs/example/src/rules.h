/* A board has a mask of cells for each colour. Cell (row, column) is bit 6 * row + column, and the
 * spare sixth column keeps the rows apart. */
#ifndef RULES_H
#define RULES_H

#include <stdint.h>

enum { COLOURS = 7, SIDE = 5, ROW = 6 };

typedef struct {
    uint32_t colours[COLOURS];
} Board;

static inline uint32_t cell_at(int row, int column) { return 1U << (ROW * row + column); }

/* The cells of all groups of three or more. */
uint32_t relics_on(const Board* board);

/* Makes the move that takes the most. Returns 0, and makes none, if no move takes anything. */
int make_best_move(Board* board);

#endif
