#pragma once

#include "fuzz/finding/finding.hpp"

namespace ruins::harness {

enum class Replay { kFails, kPasses, kFailsOtherwise, kCannotRunHere };

struct Replayed {
    Replay result = Replay::kPasses;
    int failed = 0;  ///< The runs that gave the same signature.
    int tried = 0;
    /// The finding as it is now, or else the other failure.
    std::optional<Finding> shown{};
    std::string reason{};  ///< Why it cannot run here.
};

/// Gives the finding's input to `test`, `runs` times and with the full limits. It makes do with one
/// run that reaches a limit, as each of those is slow. Runs that `stop` cuts short do not count.
Replayed replay(const Finding& finding, const Test& test, int runs, const Stop& stop = {});

}  // namespace ruins::harness
