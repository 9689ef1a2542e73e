// What can be said of a solution whose mistake has no name.
#pragma once

#include "fuzz/judge/verdict.hpp"

namespace ruins::judge {

enum class Observation { kAlmostNeverAnswers, kPicksAnotherTiedMove, kFailsOnlyWithDeadTurn };

/// Those that hold on all of `attempts`, and on enough of them to mean something. The solution
/// got `passed` other games right before its first failure.
std::vector<Observation> observe(std::span<const Attempt> attempts, std::uint64_t passed = 0);

/// From 1. Nothing unless the output is a list of numbers that differs from the answer.
std::optional<int> first_wrong_turn(const Attempt& attempt);

}  // namespace ruins::judge
