// What `agree` does after its search. Most bugs show sooner without these, so they come last.
#pragma once

#include "fuzz/cli/commands.hpp"
#include "fuzz/report/agree_report.hpp"

namespace ruins::cli {

/// A search, and what has come of it so far.
struct AgreeWork {
    const Agree& options;
    const harness::AgreementPlan& plan;
    std::span<const Game> from_files;  ///< The first games, if they were not generated.
    harness::Agreement agreement;
    std::vector<report::EngineEffort> engines;
};

/// After a quick search: `all` the engines, and so the reference, play its first games again.
void add_reference_sample(AgreeWork& work, const harness::Subjects& all, const Stop& stop);

/// Plays the first games again, on sanitized builds of the user's sources. Throws if it cannot
/// tell.
void add_sanitized_pass(AgreeWork& work, const Stop& stop);

}  // namespace ruins::cli
