// A JVM takes some thirty times as long to start as a game takes to play, so one is kept running.
#pragma once

#include "fuzz/linux/build.hpp"

namespace ruins::os {

/// Returns the path of a source file, which is to be compiled along with the solution.
std::string save_host(const Build& build);

/// Plays in one resident JVM what it can, and leaves the rest to `apart`. `java` starts a JVM on
/// the build's classes.
std::unique_ptr<judge::Solution> with_resident_jvm(const Build& build, const Words& java,
                                                   const std::string& main_class,
                                                   std::unique_ptr<judge::Solution> apart);

}  // namespace ruins::os
