// What a fuzz target leaves behind: its findings, and for a campaign its counts.
#pragma once

#include "fuzz/finding/finding.hpp"

namespace ruins::fuzzing {

std::string program_name();

/// A common bug is saved only a few times.
bool is_wanted(const harness::Signature& signature);

/// Adds this program to the finding's conditions, and saves it in $RUINS_FINDINGS. Without that, it
/// saves it where `ruins` would, says so, and aborts.
void report(harness::Finding finding);

void count_turns(int turns, bool against_reference);

/// Also keeps counts.json in $RUINS_FINDINGS up to date.
void count_execution();

}  // namespace ruins::fuzzing
