// All that is measured, in one list: ruins-bench times it, and ruins-bench-once lets Callgrind
// count it.
#pragma once

#include "fuzz/subject/engines.hpp"

namespace ruins::bench {

/// What one run of a job did.
struct Work {
    std::int64_t count;
    std::string unit;
    /// A hash of the answers, where there are any. It changes if the games or the rules do.
    std::string signature = "-";
};

struct Job {
    std::function<void()> run;
    /// After a run. A fast wrong answer is no result, so it throws on one.
    std::function<Work()> check;
};

/// Under Callgrind, slow jobs take a part of their workload.
enum class Purpose { kTiming, kCounting };

/// By name, each with the function that prepares it.
using Jobs = std::vector<std::pair<std::string, std::function<Job()>>>;

/// With those of the shared libraries that $RUINS_WITH names.
Jobs all_jobs(const harness::InstructionSet& set, Purpose purpose);

}  // namespace ruins::bench
