// turns/ENGINE/PROFILE: from packed games to stored scores.
// with-packing/ENGINE/PROFILE: the same from plain games. pack/PROFILE: packing alone.
#include "bench/benchmarks.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::bench {
namespace {

using harness::Engine;

/// Against the scalar engine throughout, and against the reference on a sample.
void check_answers(const Engine& engine, const Workload& workload,
                   const std::vector<Outcome>& outcomes) {
    constexpr std::size_t kSampleEvery = 128;
    std::vector<Outcome> expected(outcomes.size());
    detail::play_scalar(workload.packed.view(), {expected});
    require(outcomes == expected, engine.name);
    for (std::size_t i = 0; i < outcomes.size(); i += kSampleEvery)
        require(outcomes[i] == harness::outcome_of(workload.games[i]), engine.name);
}

void play(benchmark::State& state, const InstructionSet& set, const Engine& engine,
          const std::string& profile, bool packing) {
    const Workload& workload = workload_for(profile, set);
    std::vector<Outcome> outcomes(workload.games.size());
    detail::PackedGames packed = workload.packed;
    for ([[maybe_unused]] auto _ : state) {
        if (packing) packed.assign(workload.games, set);
        engine.play({workload.games, packed.view()}, {outcomes});
        benchmark::ClobberMemory();
    }
    check_answers(engine, workload, outcomes);
    count_rate(state, "turns_per_second", turns_in(outcomes));
}

void pack(benchmark::State& state, const InstructionSet& set, const std::string& profile) {
    const Workload& workload = workload_for(profile, set);
    detail::PackedGames packed = workload.packed;
    for ([[maybe_unused]] auto _ : state) {
        packed.assign(workload.games, set);
        benchmark::ClobberMemory();
    }
    count_rate(state, "games_per_second", std::ssize(workload.games));
}

}  // namespace

void register_turns(const InstructionSet& set) {
    const auto add = [](const std::string& name, const auto&... arguments) {
        benchmark::RegisterBenchmark(name.c_str(), arguments...)->Unit(benchmark::kMillisecond);
    };
    for (const std::string profile : {"full", "uniform", "chains"})
        for (const Engine& engine : harness::engines_for(set))
            add("turns/" + engine.name + '/' + profile, play, set, engine, profile, false);
    for (const Engine& engine : harness::engines_for(set))
        if (engine.can.plays_packed)
            add("with-packing/" + engine.name + "/full", play, set, engine, "full", true);
    add("pack/full", pack, set, "full");
}

}  // namespace ruins::bench
