// Plays the `full` workload once on one engine, for Callgrind to count. Prints the number of
// turns and the signature.
#include <fmt/format.h>

#include "bench/workload.hpp"
#include "fuzz/linux/environment.hpp"

using namespace ruins;

/// Callgrind collects only inside the function of this name.
extern "C" [[gnu::noinline]] void counted_play(const harness::Engine& engine,
                                               const harness::GameBatch& batch,
                                               const harness::Results& results) {
    engine.play(batch, results);
    // Keeps the call above from becoming a jump, which Callgrind would take for a return.
    asm volatile("" ::: "memory");
}

int main(int count, char** arguments) try {
    if (count != 2) throw std::invalid_argument("usage: ruins-bench-once ENGINE");
    const auto& set = os::chosen_instruction_set();
    const harness::Engine engine = harness::engine_named(harness::engines_for(set), arguments[1]);
    // Under Callgrind, a naive engine would need minutes for all of it.
    const bench::Workload workload("full", set,
                                   bench::kWorkloadGames / (engine.can.plays_packed ? 1 : 64));
    std::vector<Outcome> outcomes(workload.games.size());
    counted_play(engine, workload.batch(), {outcomes});
    fmt::print("{} {}\n", bench::turns_in(outcomes), bench::signature_of(outcomes));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
