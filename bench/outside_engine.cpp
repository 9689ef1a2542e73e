// `scalar` as somebody's library, to show what the harness adds to the cost of a fast engine.
#include <ruins/engine.h>

#include "solver/engines/engines.hpp"

int ruins_play(int turn_limit, const uint8_t* board, const uint8_t* wall, int wall_size,
               int* scores) {
    ruins::Game game{turn_limit, wall_size};
    std::memcpy(&game.board, board, sizeof game.board);
    std::copy_n(wall, wall_size, game.wall.begin());
    ruins::Outcome outcome;
    play_scalar(ruins::detail::PackedSingle(game).view(), {{&outcome, 1}});
    std::ranges::copy(outcome.turn_scores(), scores);
    return outcome.turns;
}
