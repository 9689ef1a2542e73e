// pipeline/NAME: the work around the engines, as the commands do it, without the disk.
#include "bench/benchmarks.hpp"
#include "fuzz/compare/agreement.hpp"
#include "fuzz/reader/game_stream.hpp"
#include "solver/text.hpp"

namespace ruins::bench {
namespace {

void solve(benchmark::State& state, const InstructionSet& set) {
    const Workload& workload = workload_for("uniform", set);
    std::string input;
    for (const Game& game : workload.games) detail::append_text(input, game);
    std::string output;
    for ([[maybe_unused]] auto _ : state) {
        output.clear();
        harness::GameStream stream({""}, [&](const auto&) { return harness::games_in(input); });
        stream.play(harness::fastest_engine(set), set, 1024, [&](auto, auto outcomes) {
            for (const Outcome& outcome : outcomes) detail::append_text(output, outcome);
        });
    }
    std::string expected;
    for (const Game& game : workload.games)
        detail::append_text(expected, harness::outcome_of(game));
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

void agree(benchmark::State& state, const InstructionSet& set, std::string_view profile) {
    const harness::AgreementPlan plan{
        harness::line_up(harness::engines_for(set), "scalar"),
        generated_feed(harness::Generator(kWorkloadSeed, profile), 32 * kWorkloadGames),
        static_cast<int>(state.range(0)), set};
    harness::Agreement agreement;
    for ([[maybe_unused]] auto _ : state) agreement = run_agreement(plan);
    require(!agreement.finding, "an engine");
    count_rate(state, "turns_per_second", static_cast<std::int64_t>(agreement.tally.turns));
}

}  // namespace

void register_pipeline(const InstructionSet& set) {
    benchmark::RegisterBenchmark("pipeline/solve", solve, set)->Unit(benchmark::kMillisecond);
    for (const std::string profile : {"uniform", "mix"}) {
        benchmark::RegisterBenchmark(("pipeline/gen/" + profile).c_str(), generate, profile);
        benchmark::RegisterBenchmark(("pipeline/agree/" + profile).c_str(), agree, set, profile)
            ->ArgName("jobs")
            ->Arg(1)
            ->Arg(2)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
    }
}

}  // namespace ruins::bench
