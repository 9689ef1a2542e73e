#pragma once

#include <ruins/detail/step.hpp>

namespace ruins::fuzzing {

/// Tells libFuzzer what happened in a game. Branch-free engines take the same path whatever
/// happens, so edge coverage alone would keep almost nothing.
void note_features(const Game& game, const Outcome& outcome, const detail::Trace& trace);

}  // namespace ruins::fuzzing
