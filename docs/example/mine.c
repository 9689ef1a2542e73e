/* A short engine to start from: ruins agree --with mine.c */
#include <ruins/engine.h>
#include <string.h>

enum { SIDE = 5, CELLS = 25 };

static void rotate(uint8_t* board, int row, int column) {
    uint8_t old[CELLS];
    memcpy(old, board, CELLS);
    for (int down = -1; down <= 1; ++down)
        for (int right = -1; right <= 1; ++right)
            board[(row + right) * SIDE + column - down] = old[(row + down) * SIDE + column + right];
}

/* Marks the cells of all relics, and counts them. A relic is the cells that have two equal
 * neighbours, with those neighbours. */
static int find_relics(const uint8_t* board, uint8_t* taken) {
    memset(taken, 0, CELLS);
    for (int cell = 0; cell < CELLS; ++cell) {
        int equal[4], found = 0;
        if (cell >= SIDE && board[cell - SIDE] == board[cell]) equal[found++] = cell - SIDE;
        if (cell < CELLS - SIDE && board[cell + SIDE] == board[cell]) equal[found++] = cell + SIDE;
        if (cell % SIDE > 0 && board[cell - 1] == board[cell]) equal[found++] = cell - 1;
        if (cell % SIDE < SIDE - 1 && board[cell + 1] == board[cell]) equal[found++] = cell + 1;
        if (found < 2) continue;
        taken[cell] = 1;
        while (found > 0) taken[equal[--found]] = 1;
    }
    int count = 0;
    for (int cell = 0; cell < CELLS; ++cell) count += taken[cell];
    return count;
}

/* Its degrees are 0 if no move scores. */
static ruins_step best_move(const uint8_t* board) {
    ruins_step best = {0};
    int most = 0;
    for (int degrees = 90; degrees <= 270; degrees += 90)
        for (int column = 1; column <= 3; ++column)
            for (int row = 1; row <= 3; ++row) {
                ruins_step move = {.degrees = degrees, .row = row, .column = column};
                memcpy(move.board, board, CELLS);
                for (int turned = 0; turned < degrees; turned += 90)
                    rotate(move.board, row, column);
                const int score = find_relics(move.board, move.taken);
                if (score > most) most = score, best = move;
            }
    return best;
}

int ruins_play_steps(int turn_limit, const uint8_t* board, const uint8_t* wall, int wall_size,
                     int* scores, void (*tell)(const ruins_step*)) {
    (void)wall_size; /* A legal game's wall never runs out. */
    ruins_step step;
    memcpy(step.board, board, CELLS);
    int used = 0;
    for (int turn = 0; turn < turn_limit; ++turn) {
        step = best_move(step.board);
        if (step.degrees == 0) return turn;
        if (tell) tell(&step);
        step.degrees = 0;
        const int used_before = used;
        while (find_relics(step.board, step.taken) > 0) {
            for (int column = 0; column < SIDE; ++column)
                for (int cell = CELLS - SIDE + column; cell >= 0; cell -= SIDE)
                    if (step.taken[cell]) step.board[cell] = wall[used++];
            if (tell) tell(&step);
        }
        scores[turn] = used - used_before;
    }
    return turn_limit;
}

int ruins_play(int turn_limit, const uint8_t* board, const uint8_t* wall, int wall_size,
               int* scores) {
    return ruins_play_steps(turn_limit, board, wall, wall_size, scores, NULL);
}
