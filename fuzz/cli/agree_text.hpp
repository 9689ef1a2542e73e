// What `ruins agree` says without --json, in the terms of the flags that it was given.
#pragma once

#include "fuzz/cli/commands.hpp"
#include "fuzz/compare/finding.hpp"

namespace ruins::cli {

std::string describe_finding(const Agree& options, const harness::Finding& finding,
                             const harness::Engines& engines);

/// For a run without a finding.
std::string describe_agreement(const Agree& options, const harness::Agreement& agreement,
                               const harness::Engines& engines, bool cut_by_error);

/// The last lines of a run that kept going.
std::string describe_failures(const harness::Tally& tally, const harness::Engines& engines);

}  // namespace ruins::cli
