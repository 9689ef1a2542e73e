// pipeline/NAME: the work around the engines, as the commands do it, without the disk.
#include "bench/benchmarks.hpp"
#include "fuzz/compare/agreement.hpp"
#include "fuzz/reader/game_stream.hpp"
#include "solver/text.hpp"

namespace ruins::bench {
namespace {

void solve(benchmark::State& state) {
    const Workload& workload = workload_for("uniform");
    std::string input;
    for (const Game& game : workload.games) detail::append_text(input, game);
    harness::BulkPlayer player(nullptr);
    std::string output;
    for ([[maybe_unused]] auto _ : state) {
        output.clear();
        harness::GameReader reader = harness::games_in(input, [](const std::string&) {});
        player.play(reader, [&](const harness::Chunk& chunk) {
            for (const Outcome& outcome : chunk.outcomes) detail::append_text(output, outcome);
        });
    }
    std::string expected;
    for (const Game& game : workload.games)
        detail::append_text(expected, outcome_of(game, harness::engine_named("scalar")));
    require(output == expected, "solve");
    state.SetBytesProcessed(state.iterations() * std::ssize(input));
}

void generate(benchmark::State& state, std::string_view profile) {
    const harness::Generator generator(kWorkloadSeed, profile);
    Game game;
    std::uint64_t index = 0;
    for ([[maybe_unused]] auto _ : state) {
        generator.make(index++, game);
        benchmark::DoNotOptimize(&game);
    }
    count_rate(state, "games_per_second", 1);
}

void agree(benchmark::State& state, std::string_view profile) {
    const harness::AgreementPlan plan{
        harness::line_up("scalar"),
        generated_feed(harness::Generator(kWorkloadSeed, profile), 32 * kWorkloadGames),
        static_cast<int>(state.range(0))};
    harness::Agreement agreement;
    for ([[maybe_unused]] auto _ : state) agreement = run_agreement(plan);
    require(!agreement.finding, "an engine");
    count_rate(state, "turns_per_second", static_cast<std::int64_t>(agreement.tally.turns));
}

}  // namespace

void register_pipeline() {
    benchmark::RegisterBenchmark("pipeline/solve", solve)->Unit(benchmark::kMillisecond);
    for (const std::string profile : {"uniform", "mix"}) {
        benchmark::RegisterBenchmark(("pipeline/gen/" + profile).c_str(), generate, profile);
        benchmark::RegisterBenchmark(("pipeline/agree/" + profile).c_str(), agree, profile)
            ->ArgName("jobs")
            ->Arg(1)
            ->Arg(2)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
    }
}

}  // namespace ruins::bench
