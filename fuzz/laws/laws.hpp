// The one list of laws: what must hold for every playable game. RapidCheck and libFuzzer both bring
// games to it.
#pragma once

#include <optional>
#include <variant>

#include "fuzz/base/random.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::fuzzing {

struct Law {
    /// It must hold for each engine by itself.
    using OfEngine = bool (*)(const Game&, const harness::Engine&, Random&);
    using OfGame = bool (*)(const Game&, Random&);

    const char* name;
    std::variant<OfEngine, OfGame> holds;
};

std::span<const Law> laws();

/// If `game` breaks `law`: the law's name, and the first of `engines` to break it. A law draws its
/// choices from the game, so the game alone replays a failure.
std::optional<std::string> breach(const Law& law, const Game& game,
                                  std::span<const harness::Engine> engines);

}  // namespace ruins::fuzzing
