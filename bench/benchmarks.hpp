#pragma once

#include <benchmark/benchmark.h>

#include "bench/workload.hpp"

namespace ruins::bench {

using harness::InstructionSet;

void register_turns(const InstructionSet& set);
void register_steps(const InstructionSet& set);
void register_pipeline(const InstructionSet& set);

/// Reports `name` as a rate, given how many were done in each iteration.
inline void count_rate(benchmark::State& state, const char* name, std::int64_t per_iteration) {
    state.counters[name] = {static_cast<double>(per_iteration),
                            benchmark::Counter::kIsIterationInvariantRate};
}

/// A fast wrong answer is no result, so it ends the program.
inline void require(bool right, const std::string& what) {
    if (!right) throw std::logic_error(what + " gave a wrong answer");
}

}  // namespace ruins::bench
