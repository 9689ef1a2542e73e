// The pass of the user's engines under ASan and UBSan, for `agree` and `laws`.
#pragma once

#include "fuzz/cli/commands.hpp"

namespace ruins::cli {

struct SanitizedPass {
    harness::Subjects subjects{};  ///< None if no engine can be built with the sanitizers.
    harness::Agreement agreement{};
    std::string error{};  ///< Why it could not be made.
};

/// Plays the games of `plan` on sanitized builds of the user's engines among its subjects.
inline SanitizedPass sanitized_pass(harness::AgreementPlan plan, const Stop& stop) {
    const std::string preface =
        "the pass under ASan and UBSan could not be made, and --no-sanitize leaves it out: ";
    try {
        plan.subjects = os::sanitized_builds_of(plan.subjects, stop);
        if (plan.subjects.empty()) return {};
        plan.subjects.insert(plan.subjects.begin(),
                             engine_named(harness::engines_for(plan.instruction_set), "batch"));
        plan.is_quick = true;
        plan.limits = with_room_for_sanitizers(plan.limits);
        SanitizedPass pass{plan.subjects, harness::run_agreement(plan, stop)};
        // The sanitizers make an engine slower and larger, so a limit accuses nobody.
        std::erase_if(pass.agreement.findings, [&](const harness::Finding& finding) {
            if (finding.evidence.hit_limit)
                pass.error = preface + finding.signature.subject + ' ' + finding.evidence.fault;
            return finding.evidence.hit_limit;
        });
        return pass;
    } catch (const std::runtime_error& error) {
        return {.error = preface + error.what()};
    }
}

}  // namespace ruins::cli
