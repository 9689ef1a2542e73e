// To start a program can take far longer than to play a game, so a host is kept running.
//
// A host reads games from the pipe $RUINS_GAMES, one to a read. It sends a Reply to $RUINS_REPLIES
// when it is ready, and another for each game, whose output is then in the file `output`. It
// declines any game that a process of its own might end otherwise, or that needs over 128 MiB.
#pragma once

#include "fuzz/load/build.hpp"

namespace ruins::os {

struct Hosting {
    Command command;
    int most_hosts;
    int games_in_a_life;
};

/// Plays on hosts what they will take, and leaves the rest to `apart`.
std::unique_ptr<check::Solution> with_hosts(const Build& build, const Hosting& hosting,
                                            std::unique_ptr<check::Solution> apart);

}  // namespace ruins::os
