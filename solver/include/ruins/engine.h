/* How an engine of your own joins ruins: `ruins agree --with FILE`. See docs/your-engine.md.
 * Define ruins_play. All else is optional. Plain C, with C linkage in C++. */
#ifndef RUINS_ENGINE_H
#define RUINS_ENGINE_H

#include <stdint.h>

#define RUINS_ENGINE_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Plays one legal game. `board` is 25 pieces, row by row. Writes a score for each turn that scores,
 * and returns how many. `scores` has room for `turn_limit` numbers, and is not cleared for you. */
int ruins_play(int turn_limit, const uint8_t* board, const uint8_t* wall, int wall_size,
               int* scores);

typedef struct ruins_game {
    int turn_limit;
    const uint8_t* board;
    const uint8_t* wall;
    int wall_size;
    int* scores;
} ruins_game;

/* Plays `count` games, and puts in turns[i] what ruins_play would return for games[i]. */
void ruins_play_many(const ruins_game* games, int count, int* turns);

/* A rotation, or one wave: the taking of all relics and the refill. */
typedef struct ruins_step {
    int degrees;       /* Clockwise: 90, 180 or 270. For a wave, 0. */
    int row, column;   /* Of a rotation's centre, from 0: 1 to 3. */
    uint8_t taken[25]; /* Row by row: not 0 where a wave took a piece. */
    uint8_t board[25]; /* Row by row, after the step. */
} ruins_step;

/* As ruins_play, and calls `tell` with each step in order. A dead turn has none. */
int ruins_play_steps(int turn_limit, const uint8_t* board, const uint8_t* wall, int wall_size,
                     int* scores, void (*tell)(const ruins_step*));

/* Return 1 to be given illegal games too: K to 100, M from 0 to 1,000, relics on the first board.
 * A wave with more holes than the wall has pieces ends the game. It is no step, and its turn has no
 * score. */
int ruins_takes_illegal_games(void);

/* Including this header defines it. A library without it is taken to be of version 1. */
int ruins_engine_version(void);
__attribute__((weak)) int ruins_engine_version(void) { return RUINS_ENGINE_VERSION; }

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
