// The fixed games that every benchmark plays.
#pragma once

#include "fuzz/engines/engines.hpp"

namespace ruins::bench {

/// Enough distinct games that a branch predictor cannot learn them.
inline constexpr std::size_t kWorkloadGames = 8192;
inline constexpr std::uint64_t kWorkloadSeed = 2024;

struct Workload {
    Workload(std::string_view profile, const harness::InstructionSet& set,
             std::size_t count = kWorkloadGames);

    harness::GameBatch batch() const { return {games, packed.view()}; }

    std::vector<Game> games;
    detail::PackedGames packed;
};

/// Made on first use.
const Workload& workload_for(const std::string& profile, const harness::InstructionSet& set);

std::int64_t turns_in(std::span<const Outcome> outcomes);

/// A hash of the judge's output for `outcomes`. It changes if the games or the rules do.
std::string signature_of(std::span<const Outcome> outcomes);

}  // namespace ruins::bench
