// Plays the `full` workload once on one engine, for Callgrind to count. Prints the number of
// turns and the signature.
#include <fmt/core.h>

#include "bench/workload.hpp"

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
    const harness::Engine& engine = harness::engine_named(arguments[1]);
    // Under Callgrind, a naive engine would need minutes for all of it.
    const bool is_naive = engine.kind == harness::Engine::Kind::kNaive;
    const bench::Workload workload("full", bench::kWorkloadGames / (is_naive ? 64 : 1));
    std::vector<Outcome> outcomes(workload.games.size());
    counted_play(engine, workload.batch(), {outcomes});
    fmt::print("{} {}\n", bench::turns_in(outcomes), bench::signature_of(outcomes));
} catch (const std::exception& error) {
    std::fputs((error.what() + std::string("\n")).c_str(), stderr);
    return 2;
}
