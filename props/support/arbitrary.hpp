// RapidCheck generators of games, and the way that a failing game is reported.
#pragma once

#include <rapidcheck.h>
#include <ruins/solver.hpp>

#include <ostream>

#include "fuzz/finding/finding.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins {

/// How RapidCheck and GoogleTest show these.
inline std::ostream& operator<<(std::ostream& stream, const Game& game) {
    return stream << to_text(game);
}

inline std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << "ending " << static_cast<int>(outcome.ending) << ": " << to_text(outcome);
}

}  // namespace ruins

namespace ruins::props {

/// In the form that $RUINS_TARGET names.
const harness::Subjects& engines();

std::shared_ptr<harness::Subject> engine_named(std::string_view name);

/// `engine`, with `spoil(batch, results)` after each play.
std::shared_ptr<harness::Subject> spoilt(const std::shared_ptr<harness::Subject>& engine,
                                         const harness::PlayFunction& spoil,
                                         const std::string& name = "");

/// Every profile equally often.
rc::Gen<Game> legal_games();

/// Legal games, and a third that are not.
rc::Gen<Game> playable_games();

/// Gives playable games to `test`. A finding fails the current test, and is minimised and saved.
/// $RUINS_GAME names a file, whose game is then the only one.
void expect_no_finding(const harness::Test& test);

}  // namespace ruins::props
