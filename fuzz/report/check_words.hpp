// The sentences for check's verdicts, observations and warnings, and what to do next.
#pragma once

#include "fuzz/judge/check.hpp"
#include "fuzz/report/language.hpp"

namespace ruins::report {

/// What went wrong in one run, with its line if it has one.
std::string describe(const judge::Attempt& failure, const judge::Limits& limits, Language language);

std::string describe(judge::Observation observation, Language language);
std::string describe(const judge::Warning& warning, Language language);

/// The last line of every verdict.
std::string next_step(const judge::CheckResult& result, const judge::CheckPlan& plan,
                      Language language);

}  // namespace ruins::report
