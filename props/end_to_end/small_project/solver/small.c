/* The manual's example, with bugs that a test can switch on. Each changes a step and a score. */
#include <ruins/engine.h>

#define ruins_play_steps play_rightly
#include "../mine.c"
#undef ruins_play_steps

static const int relics_bug = 0;
static const int rotation_bug = 0;

static void (*tell_onwards)(const ruins_step*);
static int wrong_relics, wrong_rotation;

static void tell_wrongly(const ruins_step* right) {
    ruins_step step = *right;
    if (step.degrees == 0 && wrong_relics) step.taken[0] ^= 1;
    if (step.degrees != 0 && wrong_rotation) step.board[0] = step.board[0] % 7 + 1;
    if (tell_onwards) tell_onwards(&step);
}

int ruins_play_steps(int turn_limit, const uint8_t* board, const uint8_t* wall, int wall_size,
                     int* scores, void (*tell)(const ruins_step*)) {
    wrong_relics = relics_bug && board[0] == 3;
    wrong_rotation = rotation_bug && board[0] == 2;
    tell_onwards = tell;
    const int turns = play_rightly(turn_limit, board, wall, wall_size, scores, tell_wrongly);
    if (turns > 0 && (wrong_relics || wrong_rotation)) ++scores[0];
    return turns;
}
