#pragma once

#include "fuzz/finding/finding.hpp"
#include "fuzz/games/shrinker.hpp"

namespace ruins::harness {

struct Budget {
    /// Calls of the test. They are counted, so that a seed gives the same result on any machine.
    int runs = 6000;
    /// Only a slow subject reaches this. The finding then says that it was cut short.
    Seconds time{30};
    Polish polish = Polish::kLowerPieces;
    /// A game that this refuses is not worth a run.
    std::function<bool(const Game&)> is_promising = [](const Game&) { return true; };
};

/// A sanitized process is slow to start, and slower to report.
inline Budget budget_for(const Conditions& conditions) {
    return conditions.sanitized ? Budget{.runs = 60} : Budget{};
}

/// A finding with the same signature on as few and as small games as can be found: if possible one
/// legal game, whose printed answer differs. It was seen after a short wait, so replay it.
Finding minimise(Finding finding, const Test& test, const Budget& budget, const Stop& stop = {});

/// Minimises it, and then replays it to learn whether it is flaky.
Finding minimise_and_replay(const Finding& finding, const Test& test, const Budget& budget = {},
                            const Stop& stop = {});

}  // namespace ruins::harness
