// Shrinks a solution's failure, without creating a different one on the way.
#pragma once

#include "fuzz/judge/diagnosis.hpp"
#include "fuzz/judge/referee.hpp"

namespace ruins::judge {

/// With the longest legal wall. It stays legal, and its answer stays the same.
Game padded(const Game& game);

struct ReductionPlan {
    /// Real failures with one verdict. If their walls are padded, the result too fails the same way
    /// with a padded wall, and so not merely because the solution ran off a short one.
    std::vector<Attempt> failures;
    /// If given, it must see the failure as well, which spares most runs of the solution.
    std::optional<Model> model;
    std::uint64_t seed;
};

/// A failure on a smaller legal game, with the same verdict, found in bounded time.
Attempt reduce(Referee& referee, const ReductionPlan& plan);

}  // namespace ruins::judge
