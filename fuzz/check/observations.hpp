// What can be said of a solution whose mistake has no name.
#pragma once

#include "fuzz/check/program_runner.hpp"

namespace ruins::check {

enum class Observation {
    kAlmostNeverAnswers,
    kPicksAnotherTiedMove,
    kFailsOnlyWithDeadTurn,
    kPrintsCaseNumber,
    kReadsTestCount,
    kReadsPastTheInput,
    kNeverReadsInput,
    kIgnoresTheBoard,
};

using Observations = std::vector<Observation>;

std::string_view name_of(Observation observation);

/// Those that hold on all of `attempts`, and on enough of them to mean something. The solution
/// got `passed` other games right before its first failure.
Observations observe(std::span<const Attempt> attempts, std::uint64_t passed = 0);

/// Whether, with more games, the failures could still be put down to ties or to the dead turn.
bool may_yet_show_a_stage(std::span<const Attempt> attempts);

/// Whether it is right once a count of tests stands before the game, as in other problems.
Observations find_test_count(ProgramRunner& runner);

/// Any other habit that spoils every game, shown by trying the input
/// that would suit it. `evidence` is what the solution did on ordinary games.
Observations find_habit(ProgramRunner& runner, const Attempts& evidence);

}  // namespace ruins::check
