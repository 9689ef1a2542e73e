// The one list of laws: what must hold for every playable game. RapidCheck and libFuzzer both bring
// games to it.
#pragma once

#include <map>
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

struct CasesOfAnEngine {
    int tried = 0;                          ///< Those in which it played every game itself.
    std::map<std::string, int> left_out{};  ///< The others, under their reason.
};

/// By the engine's name. A law that was never tried on an engine says nothing about it.
using LawCases = std::map<std::string, CasesOfAnEngine>;

/// It is shown the games that a law makes, before they are played.
using SeeGames = std::function<void(std::span<const Game>)>;

/// For the first of `subjects` with which `game` breaks `law`. A law draws its choices from the
/// game, so the game alone replays a failure.
std::optional<Finding> breach(const Law& law, const Game& game, const Subjects& subjects,
                              const InstructionSet& set, const Limits& limits = {},
                              LawCases* cases = nullptr, const SeeGames& see = {});

Test law_test(const Law& law, const Subjects& subjects, const InstructionSet& set,
              const Limits& limits = {}, LawCases* cases = nullptr);

}  // namespace ruins::harness
