// The --json forms: one object on one line. Fields may be added, but never removed or changed.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/finding/finding.hpp"
#include "fuzz/report/agree_report.hpp"
#include "fuzz/report/laws_report.hpp"

namespace ruins::report {

/// How a run of `agree` went, besides its tally and its findings.
struct AgreeRun {
    std::uint64_t seed;
    bool interrupted = false;
    bool incomplete = false;
    std::vector<EngineEffort> engines;
    std::uint64_t near_repeats = 0;
    std::vector<Saved> saved{};  ///< For each finding.
};

std::string to_json(const harness::Agreement& agreement, const AgreeRun& run);

std::string to_json(std::span<const LawResult> results, std::uint64_t seed, bool is_whole,
                    bool interrupted);

std::string to_json(const std::string& file, const harness::Replayed& replayed);

std::string to_json(const std::string& solution, const check::CheckResult& result,
                    std::uint64_t seed, const Saved& saved);

}  // namespace ruins::report
