// The sentences for check's verdicts, observations and warnings, and what to do next.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/report/language.hpp"

namespace ruins::report {

/// What went wrong in one run, with its line if it has one.
std::string describe(const check::Attempt& failure, const Limits& limits, Language language);

std::string describe(check::Observation observation, Language language);
std::string describe(const check::Warning& warning, Language language);

/// The last line of every verdict.
std::string next_step(const check::CheckResult& result, const check::CheckPlan& plan,
                      Language language);

}  // namespace ruins::report
