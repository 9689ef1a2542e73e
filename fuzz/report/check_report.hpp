// What `ruins check` tells about one solution.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/report/page.hpp"

namespace ruins::report {

/// The result as a page, of which the terminal shows all but the plays.
Page check_page(const std::string& solution, const check::CheckResult& result,
                const check::CheckPlan& plan, Translator say);

std::string to_terminal(const Page& page, bool passed, bool colour);

struct SummaryRow {
    std::string solution;
    check::CheckResult result;
};

std::string summary_table(std::span<const SummaryRow> rows, Translator say);

/// A line for each mistake, and one on how far they can be trusted.
std::vector<std::string> advice_on(const check::Diagnosis& diagnosis, Translator say);

/// What went wrong in one run, with its line if it has one.
std::string describe(const check::Attempt& failure, const Limits& limits, Translator say);

std::string describe(const check::Warning& warning, Translator say);

/// The last line of every verdict.
std::string next_step(const check::CheckResult& result, const check::CheckPlan& plan,
                      Translator say);

/// What is known to work, and where the trouble starts. Each sentence says only what was seen.
std::vector<std::string> describe(const check::Placement& placement, Translator say);

/// "Look at how you rotate." `stages` must not be empty.
std::string where_to_look(const check::Stages& stages, Translator say);

}  // namespace ruins::report
