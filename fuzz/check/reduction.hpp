// Shrinks a solution's failure, without creating a different one on the way.
#pragma once

#include "fuzz/check/diagnosis.hpp"
#include "fuzz/check/program_runner.hpp"

namespace ruins::check {

struct ReductionPlan {
    /// Real failures with one verdict. If their walls are padded, the result too fails the same way
    /// with a padded wall, and so not merely because the solution ran off a short one.
    std::vector<Attempt> failures;
    /// If given, it must see the failure as well, which spares most runs of the solution.
    std::optional<Model> model;
    std::uint64_t seed;
    int runs;
};

/// A failure on a smaller legal game, with the same verdict, found in a bounded number of runs. A
/// timeout is one of mere patience.
Attempt reduce(ProgramRunner& runner, const ReductionPlan& plan);

}  // namespace ruins::check
