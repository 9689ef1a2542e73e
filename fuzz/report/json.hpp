// The --json forms: one object on one line. Fields may be added, but never removed or changed.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/compare/agreement.hpp"

namespace ruins::report {

/// Where a finding was saved, the command that shows it again, and its name.
struct Saved {
    std::string file;
    std::string replay{};
    std::string page{};
    std::vector<std::string> mistakes{};  ///< Of an external engine.
};

/// `saved` has an entry for each finding.
std::string to_json(const harness::Agreement& agreement, const harness::Engines& engines,
                    std::uint64_t seed, std::span<const Saved> saved);

std::string to_json(const std::string& solution, const check::CheckResult& result,
                    std::uint64_t seed, const Saved& saved);

}  // namespace ruins::report
