// RapidCheck generators of games, and the way that a failing game is reported.
#pragma once

#include <rapidcheck.h>
#include <ruins/solver.hpp>

#include <functional>
#include <ostream>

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

/// In the form that $RUINS_TARGET names, and with the external engines that $RUINS_WITH does.
const harness::Engines& engines();

const harness::Engine& engine_named(std::string_view name);

/// Every profile equally often. They shrink to legal games.
rc::Gen<Game> legal_games();

/// Legal games, and a third that are not.
rc::Gen<Game> playable_games();

/// Uniform over `lowest` to `highest`, however early in the run.
rc::Gen<int> between(int lowest, int highest);

/// Checks `law` on games from `games`. If it fails, so does the current test, with a small game,
/// legal if one can be found, saved as contest text, and the command that replays it. $RUINS_GAME
/// names such a file, which is then the only game.
void for_all(const rc::Gen<Game>& games, const std::function<void(const Game&)>& law);

/// The same for the law that `line_up` agrees on every step. It prefers a game whose printed answer
/// differs.
void expect_agreement(const rc::Gen<Game>& games, const harness::Engines& line_up);

}  // namespace ruins::props
