// What `ruins agree` says without --json, in the terms of the flags that it was given.
#pragma once

#include "fuzz/cli/commands.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {

std::string describe_finding(const Agree& options, const harness::Finding& finding);

/// For a run without a finding.
std::string describe_agreement(const Agree& options, const harness::Tally& tally,
                               const report::AgreeRun& run);

/// The last lines of a run that kept going.
std::string describe_failures(const harness::Tally& tally,
                              std::span<const report::EngineEffort> engines);

}  // namespace ruins::cli
