// The whole check of one solution: hunt for a failure, name it, shrink it.
#pragma once

#include "fuzz/judge/diagnosis.hpp"
#include "fuzz/judge/observations.hpp"
#include "fuzz/judge/referee.hpp"

namespace ruins::judge {

struct CheckPlan {
    std::uint64_t seed = 0;
    std::uint64_t games = UINT64_MAX;
    std::optional<Seconds> time{};
    Limits limits{};
    int jobs = 1;
    std::function<void(std::uint64_t games)> on_progress = [](std::uint64_t) {};
    std::function<void(std::uint64_t number, Verdict)> on_failure = [](std::uint64_t, Verdict) {};
};

struct CheckResult {
    Verdict verdict = Verdict::kAgrees;
    std::uint64_t games = 0;  ///< Up to and with the first that failed.
    Seconds hunt_time{};
    /// The compiler's words, or the missing file.
    std::string detail{};
    std::optional<Attempt> counterexample{};
    /// For kNondeterministic, the other run on the same game.
    std::optional<Attempt> second_opinion{};
    /// Whether the solution passes the counterexample once its wall is made longer.
    bool needs_short_wall = false;
    std::optional<Diagnosis> diagnosis{};
    std::vector<Observation> observations{};
    std::vector<std::string> sanitizer_warnings{};
    bool interrupted = false;
};

CheckResult check(const Submission& submission, const CheckPlan& plan, const Stop& stop = {});

}  // namespace ruins::judge
