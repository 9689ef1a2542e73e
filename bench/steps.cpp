// steps/NAME: one step of a turn, on the boards and waves that the `full` games really meet.
#include "bench/benchmarks.hpp"
#include "fuzz/games/generator.hpp"
#include "solver/bitboard/deposit.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::bench {
namespace {

using detail::Step;

std::vector<Step> real_waves() {
    std::vector<Step> waves;
    for (const Game& game : harness::Generator(kWorkloadSeed, "full").first(1024))
        for (const Step& step : playthrough_of(game, harness::fastest_engine()).trace)
            if (!step.is_move()) waves.push_back(step);
    return waves;
}

void add(const char* name, auto step) {
    benchmark::RegisterBenchmark(name, [step](benchmark::State& state) {
        const std::vector<Step> waves = real_waves();
        for ([[maybe_unused]] auto _ : state)
            for (const Step& wave : waves) benchmark::DoNotOptimize(step(wave));
        count_rate(state, "steps_per_second", std::ssize(waves));
    })->Unit(benchmark::kMicrosecond);
}

template <class Deposit>
detail::Bitboard refill(const Step& wave) {
    return detail::refilled<Deposit>(wave.board, wave.vanished, wave.board);
}

}  // namespace

void register_steps(const InstructionSet& set) {
    add("steps/choose-move", [&](const Step& wave) { return choose_move(wave.board, set); });
    add("steps/rotate", [](const Step& wave) {
        return detail::rotated(wave.board, wave.wall_used % detail::kMoves);
    });
    add("steps/find-relics",
        [](const Step& wave) { return detail::portable::relic_cells(wave.board); });
    add("steps/refill-table", [](const Step& wave) { return refill<detail::TableDeposit>(wave); });
    // Built for any CPU, this file pays a call for each pdep, which the engines do not.
    if (set.pdep)
        add("steps/refill-pdep",
            [](const Step& wave) { return refill<detail::PdepDeposit>(wave); });
}

}  // namespace ruins::bench
