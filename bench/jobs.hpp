// All that is measured, in one list: ruins-bench times it, and ruins-bench-once lets Callgrind
// count it.
#pragma once

#include "fuzz/subject/engines.hpp"

namespace ruins::bench {

/// Enough distinct games that a branch predictor cannot learn them.
inline constexpr std::size_t kWorkloadGames = 8192;
inline constexpr std::uint64_t kWorkloadSeed = 2024;

/// Legal games. `full` has K = 10 and M = 300, `uniform` any K and M, `chains` a turn of 20 to 95
/// waves.
std::vector<Game> workload(const std::string& kind, std::size_t count = kWorkloadGames);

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
