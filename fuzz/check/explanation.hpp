// From a first failure to its cause, and the smallest game that shows each kind of failure.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/check/naming.hpp"

namespace ruins::check {

/// In runs, so that a seed gives the same finding on any machine.
struct Budget {
    int outputs_to_explain;
    int games_for_a_rare_failure;
    int shrinking;
    int second_opinions;
};

constexpr Budget kFullBudget{kOutputsForAName, 600, 300, 12};
constexpr Budget kSmallBudget{56, 80, 60, 3};

struct Case {
    ProgramRunner& runner;
    const CheckPlan& plan;
    Budget budget;
    Attempt first;         ///< The failure that the search found.
    std::uint64_t passed;  ///< The games before it.
};

/// Its verdict is kAgrees if the failure turns out to be the machine's.
CheckResult explain(const Case& c);

/// The same failure on a smaller game. `model`, if it sees the failure, spares most of the runs.
Attempt minimised(ProgramRunner& runner, const CheckPlan& plan, const Attempt& failure,
                  const std::optional<Model>& model, int runs, bool& cut_short);

/// The model that gives every output, if one is known.
std::optional<Model> exact_model(const Cause& cause);

/// A run on the same game that ends otherwise.
std::optional<Attempt> second_opinion(ProgramRunner& runner, const Attempt& attempt, int runs);

}  // namespace ruins::check
