// To start a JVM takes far longer than to play a game, so one is kept running.
#pragma once

#include "fuzz/load/program.hpp"

namespace ruins::os {

/// Plays in one JVM that runs `command`, which is ReusedJvm.java. `fresh` plays the game after each
/// restart, and any game that a JVM of its own might end otherwise.
std::shared_ptr<harness::Subject> with_reused_jvm(std::shared_ptr<harness::Subject> fresh,
                                                  Command command, const Stop& stop);

}  // namespace ruins::os
