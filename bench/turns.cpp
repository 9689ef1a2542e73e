// turns/ENGINE/PROFILE: from packed games to stored scores.
// with-packing/ENGINE/PROFILE: the same from plain games. pack/PROFILE: packing alone.
#include "bench/benchmarks.hpp"

namespace ruins::bench {
namespace {

using harness::Engine;

/// Against the scalar engine throughout, and against the reference on a sample.
void check_answers(const Engine& engine, const Workload& workload,
                   const std::vector<Outcome>& outcomes) {
    constexpr std::size_t kSampleEvery = 128;
    std::vector<Outcome> expected(outcomes.size());
    harness::engine_named("scalar").play(workload.batch(), {expected});
    require(outcomes == expected, engine.name);
    for (std::size_t i = 0; i < outcomes.size(); i += kSampleEvery)
        require(outcomes[i] == outcome_of(workload.games[i], harness::reference_engine()),
                engine.name);
}

void play(benchmark::State& state, const Engine& engine, const std::string& profile, bool packing) {
    const Workload& workload = workload_for(profile);
    std::vector<Outcome> outcomes(workload.games.size());
    detail::PackedGames packed = workload.packed;
    for ([[maybe_unused]] auto _ : state) {
        if (packing) packed.assign(workload.games, harness::chosen_target());
        engine.play({workload.games, packed.view()}, {outcomes});
        benchmark::ClobberMemory();
    }
    check_answers(engine, workload, outcomes);
    count_rate(state, "turns_per_second", turns_in(outcomes));
}

void pack(benchmark::State& state, const std::string& profile) {
    const Workload& workload = workload_for(profile);
    detail::PackedGames packed = workload.packed;
    for ([[maybe_unused]] auto _ : state) {
        packed.assign(workload.games, harness::chosen_target());
        benchmark::ClobberMemory();
    }
    count_rate(state, "games_per_second", std::ssize(workload.games));
}

}  // namespace

void register_turns() {
    const auto add = [](const std::string& name, const auto&... arguments) {
        benchmark::RegisterBenchmark(name.c_str(), arguments...)->Unit(benchmark::kMillisecond);
    };
    for (const std::string profile : {"full", "uniform", "chains"})
        for (const Engine& engine : harness::engines())
            add("turns/" + engine.name + '/' + profile, play, engine, profile, false);
    for (const Engine& engine : harness::engines())
        if (engine.kind == Engine::Kind::kBitboard)
            add("with-packing/" + engine.name + "/full", play, engine, "full", true);
    add("pack/full", pack, "full");
}

}  // namespace ruins::bench
