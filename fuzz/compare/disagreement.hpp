// One game on which a subject differs from the oracle, and what that shows.
#pragma once

#include "fuzz/finding/finding.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {

/// A common bug makes one for every game. So it is cheap, and only some become a Finding.
struct Disagreement {
    std::size_t game;     ///< Its place among the games compared.
    std::size_t subject;  ///< Its place in the line-up. The oracle's is 0.
    Playthrough expected;
    Playthrough got;  ///< Empty after a fault.
    bool watched;     ///< Whether there are steps to compare.
    std::optional<Fault> fault{};
    std::string errors{};
    /// If the subject remembers: its games, how many it had after the call, and before this game.
    std::shared_ptr<const History> history{};
    std::size_t history_size = 0;
    std::size_t earlier = 0;
};

/// The kind of the fault, or of the first step that differs: `move` (one that takes fewer pieces,
/// or none), `tie`, `rotation`, `relics`, `refill` or `stop`. It is `outcome` if no step differs.
const char* kind_of(const Disagreement& found);

Evidence evidence_of(const Disagreement& found, const Traits& traits);

}  // namespace ruins::harness
