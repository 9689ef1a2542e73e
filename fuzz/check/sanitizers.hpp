// A second pass of a C or C++ solution, under ASan and UBSan. An index outside an array is often
// harmless here and a runtime error on the judge.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/check/program_runner.hpp"

namespace ruins::check {

/// Makes the verdict of a solution that agreed kMemoryError, or kIncomplete if the pass cannot run.
/// A failure that the `usual` build shows too becomes the result. Any other is a warning.
void add_sanitized_pass(ProgramRunner& usual, const Submission& submission, const CheckPlan& plan,
                        CheckResult& result, const Stop& stop);

/// For a memory error. As in the pass, no other failure counts unless the usual build has it too.
harness::Test sanitized_test(const Submission& submission, const harness::Conditions& conditions,
                             const Stop& stop);

}  // namespace ruins::check
