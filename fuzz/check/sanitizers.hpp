// A short pass of a C or C++ solution under ASan and UBSan. An index outside an array is often
// harmless here and a runtime error on the judge.
#pragma once

#include "fuzz/check/plan.hpp"

namespace ruins::check {

struct SanitizerReport {
    int line;
    std::string text;  ///< On one line, beginning with the file and the line.
};

/// Those that lead to a line of `file_name`.
std::vector<SanitizerReport> sanitizer_reports(std::string_view errors,
                                               const std::string& file_name);

/// One for each line at fault, or else the reason why the pass could not run. It begins with the
/// game of `failure`.
std::vector<Warning> sanitizer_warnings(const Submission& submission, const CheckPlan& plan,
                                        const std::optional<Attempt>& failure, const Stop& stop);

}  // namespace ruins::check
