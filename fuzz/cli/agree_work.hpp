// A run of `agree` after its search, and the two steps that are left.
#pragma once

#include "fuzz/cli/saving.hpp"
#include "fuzz/report/agree_report.hpp"

namespace ruins::cli {

struct AgreeWork {
    const Agree& options;
    const harness::AgreementPlan& plan;
    const harness::Subjects& all;      ///< With those that the plan leaves out.
    std::span<const Game> from_files;  ///< The first games, if they were not generated.
    harness::Agreement agreement;
    std::vector<report::EngineEffort> engines{};
    /// What kept it from finishing. Findings are told first.
    std::exception_ptr error{};

    bool one_played_none() const {
        return std::ranges::any_of(engines, [this](const report::EngineEffort& engine) {
            return engine.games == 0 && (!options.bulk || engine.plays_in_bulk);
        });
    }
};

/// The reference's sample after a quick search, and then the sanitized pass. Most bugs show sooner
/// without them, so they come last.
void add_later_passes(AgreeWork& work, const Stop& stop);

ExitStatus conclude(AgreeWork& work, FindingSaver& saver, const Stop& stop);

}  // namespace ruins::cli
