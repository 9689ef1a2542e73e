// The whole check of one solution: search for a failure, find its cause, shrink it.
#pragma once

#include "fuzz/check/diagnosis.hpp"
#include "fuzz/check/observations.hpp"
#include "fuzz/check/plan.hpp"
#include "fuzz/check/stage_tests.hpp"

namespace ruins::check {

/// What is known of why a solution fails.
struct Cause {
    std::optional<Diagnosis> diagnosis{};
    std::optional<Placement> placement{};
    Stages stages{};
    Observations observations{};
    /// Whether the known mistakes were all tried against a wrong answer, and none fits.
    bool has_no_name = false;
    bool cut_short = false;

    /// Whether the named mistake runs out of wall or of moves on this game, after which anything
    /// may happen.
    bool may_explain(const Attempt& failure) const;
};

struct CheckResult {
    Verdict verdict = Verdict::kAgrees;
    std::uint64_t games = 0;  ///< Up to and with the first that failed.
    Seconds search_took{};
    int sanitized_games = 0;
    Seconds slowest_run{};
    std::uint64_t most_memory = 0;
    /// The compiler's words, or the missing file.
    std::string detail{};
    std::optional<Attempt> counterexample{};
    /// For kNondeterministic, the other run on the same game.
    std::optional<Attempt> second_opinion{};
    /// One of each other kind of failure that was seen.
    Attempts also{};
    /// Whether the solution passes the counterexample once its wall is made longer.
    bool needs_short_wall = false;
    bool needs_more_stack = false;
    Cause cause{};
    std::vector<Warning> warnings{};
    /// Whether a clock, a signal, hangs or the user's own games ended the search for a failure,
    /// or for its cause, early.
    bool cut_short = false;
    bool interrupted = false;

    /// Of the first crash or hang that has one, and is no mere effect of the named mistake.
    std::optional<int> line() const;

    /// There must be a counterexample.
    harness::Finding finding(const harness::Conditions& conditions) const;
};

/// Judges one legal game. `submission` has a subject.
harness::Test check_test(const Submission& submission, const harness::Conditions& conditions,
                         const Stop& stop);

/// Throws if the machine, or a package that it lacks, keeps it from telling.
CheckResult check(const Submission& submission, const CheckPlan& plan, const Stop& stop = {});

}  // namespace ruins::check
