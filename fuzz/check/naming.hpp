// Gathers the evidence for a name: games that tell the candidates apart, until they have.
#pragma once

#include "fuzz/check/diagnosis.hpp"
#include "fuzz/check/program_runner.hpp"

namespace ruins::check {

struct Naming {
    Attempts evidence{};  ///< All on the longest wall. The first is the failure that began it.
    std::optional<Diagnosis> diagnosis{};
    /// Whether it ended before it could tell, or before the name had all its evidence.
    bool cut_short = false;
};

/// Where runs are cheap.
inline constexpr int kOutputsForAName = 100;

/// A name must explain `wanted` outputs.
Naming name_mistakes(ProgramRunner& runner, std::uint64_t seed, const Attempt& failure, int wanted);

/// Whether it is of an engine in a user's file, which fails on one legal game every time.
bool can_be_named(const harness::Finding& finding);

/// The same for the engine of such a finding, which gains the names.
Naming name_mistakes(const std::shared_ptr<harness::Subject>& engine, harness::Finding& finding,
                     const Stop& stop);

}  // namespace ruins::check
