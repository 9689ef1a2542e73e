// What `ruins check` tells about one solution.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/report/page.hpp"

namespace ruins::report {

/// The result as a page, of which the terminal shows all but the plays.
Page check_page(const std::string& solution, const check::CheckResult& result,
                const check::CheckPlan& plan, Language language);

std::string to_terminal(const Page& page, bool passed, bool colour);

struct SummaryRow {
    std::string solution;
    check::CheckResult result;
};

std::string summary_table(std::span<const SummaryRow> rows, Language language);

/// A line for each mistake, and one on how far they can be trusted.
std::vector<std::string> advice_on(const check::Diagnosis& diagnosis, Language language);

}  // namespace ruins::report
