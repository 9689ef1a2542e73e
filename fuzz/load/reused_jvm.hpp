// To start a JVM takes far longer than to play a game, so one is kept running.
#pragma once

#include <mutex>

#include "fuzz/load/ending.hpp"

namespace ruins::os {

/// One serves all jobs, as each would have to warm up.
class ReusedJvm {
  public:
    /// `command` runs ReusedJvm.java.
    ReusedJvm(const Command& command, const Stop& stop) : process_(command, stop) {}

    /// Nothing for a game that a JVM of its own might end otherwise.
    std::optional<harness::Played> play(std::string_view input, const Limits& limits);

  private:
    std::optional<harness::Played> ask(std::string_view input, const Limits& limits);

    Process process_;
    std::mutex mutex_;
    int played_ = 0;
    int in_vain_ = 0;
};

}  // namespace ruins::os
