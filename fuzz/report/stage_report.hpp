// What the stage tests' probes showed, in words.
#pragma once

#include "fuzz/check/stage_tests.hpp"
#include "fuzz/report/language.hpp"

namespace ruins::report {

/// What is known to work, and where the trouble starts. Each sentence says only what was seen.
std::vector<std::string> describe(const check::Placement& placement, Language language);

/// "Look at how you rotate." `stages` must not be empty.
std::string where_to_look(const check::Stages& stages, Language language);

}  // namespace ruins::report
