// The fixed games that the benchmarks play. They are made here, and not by the profiles, so that no
// change to a profile moves a baseline.
#pragma once

#include <ruins/game.hpp>

#include <string>
#include <vector>

namespace ruins::bench {

/// Enough distinct games that a branch predictor cannot learn them.
inline constexpr std::size_t kWorkloadGames = 8192;
inline constexpr std::uint64_t kWorkloadSeed = 2024;

/// Legal games. `full` has K = 10 and M = 300, `uniform` any K and M, `chains` a turn of 20 to 95
/// waves.
std::vector<Game> workload(const std::string& kind, std::size_t count = kWorkloadGames);

}  // namespace ruins::bench
