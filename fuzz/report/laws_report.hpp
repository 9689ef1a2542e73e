// The results of `ruins laws`: in words, and as JUnit.
#pragma once

#include "fuzz/report/finding_report.hpp"

namespace ruins::report {

/// These two are reported like laws, before and after the others.
inline constexpr const char* kAgreementLaw = "AgreesWithOurEngines";
inline constexpr const char* kSanitizersLaw = "TheSanitizersReportNothing";

struct LawResult {
    std::string engine;
    std::string law;
    std::uint64_t cases = 0;
    std::string skipped{};  ///< Why no case tried the engine.
    std::string error{};    ///< Why it could not be tried, although it should have been.
    std::optional<harness::Finding> finding{};
    std::string advice{};
    Saved saved{};
    Seconds time{};

    /// passed, failed, skipped or error.
    const char* verdict() const;
};

std::string law_line(const LawResult& result);

/// The first finding, which is often the cause of the others, and a last line.
std::string laws_conclusion(std::span<const LawResult> results, bool is_whole);

std::string to_junit(std::span<const LawResult> results);

}  // namespace ruins::report
