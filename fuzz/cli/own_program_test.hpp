#pragma once

#include "fuzz/finding/finding.hpp"

namespace ruins::cli {

/// Runs a fuzz target, or `ruins` itself, under the watchdog. The finding is the one that it saves,
/// or else its death. Throws if that program has not been built.
harness::Test own_program_test(const harness::Conditions& conditions, const Stop& stop);

}  // namespace ruins::cli
