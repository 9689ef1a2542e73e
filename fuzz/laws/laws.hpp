// The one list of laws: what must hold for every playable game. RapidCheck and libFuzzer both bring
// games to it.
#pragma once

#include <variant>

#include "fuzz/base/random.hpp"
#include "fuzz/finding/finding.hpp"

namespace ruins::harness {

struct Law {
    /// It must hold for each engine by itself.
    using OfEngine = bool (*)(const Game&, Subject&, Random&);
    using OfGame = bool (*)(const Game&, Random&);

    const char* name;
    std::variant<OfEngine, OfGame> holds;
};

std::span<const Law> laws();

/// For the first of `subjects` with which `game` breaks `law`. A law draws its choices from the
/// game, so the game alone replays a failure.
std::optional<Finding> breach(const Law& law, const Game& game, const Subjects& subjects,
                              const InstructionSet& set, const Limits& limits = {});

Test law_test(const Law& law, const Subjects& subjects, const InstructionSet& set,
              const Limits& limits = {});

}  // namespace ruins::harness
