// Builds a Test from the conditions of a finding alone. A new kind of test gets its line here.
#pragma once

#include "fuzz/finding/finding.hpp"
#include "fuzz/load/library.hpp"

namespace ruins::cli {

struct LoadedTest {
    harness::Test test;
    std::shared_ptr<harness::Subject> subject{};  ///< Null if another program plays.
};

/// The user's engines. One that is built in another clone keeps its name.
std::vector<os::EngineSource> engines_in(const harness::Conditions& conditions);

/// Sources are built as they are now. Throws if the test cannot be run here, or not on its input.
LoadedTest load_test(const harness::Finding& finding, const Stop& stop);

/// Runs a fuzz target, or `ruins` itself, under the watchdog. The finding is the one that it saves,
/// or else its death. Throws if that program has not been built.
harness::Test own_program_test(const harness::Conditions& conditions, const Stop& stop);

}  // namespace ruins::cli
