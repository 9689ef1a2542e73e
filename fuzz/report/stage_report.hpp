// What the ladder's probes showed, in words.
#pragma once

#include "fuzz/judge/ladder.hpp"
#include "fuzz/report/language.hpp"

namespace ruins::report {

/// What is known to work, and where the trouble starts. Each sentence says only what was seen.
std::vector<std::string> describe(const judge::Placement& placement, Language language);

/// "Look at how you rotate." `stages` must not be empty.
std::string where_to_look(const judge::Stages& stages, Language language);

}  // namespace ruins::report
