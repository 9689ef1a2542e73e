#include <benchmark/benchmark.h>

#include "bench/jobs.hpp"
#include "fuzz/base/errors.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/os/terminal.hpp"

using namespace ruins;

int main(int count, char** arguments) try {
    benchmark::Initialize(&count, arguments);
    if (benchmark::ReportUnrecognizedArguments(count, arguments)) return kCouldNotDoTheJob;
    const auto& set = os::chosen_instruction_set();
    benchmark::AddCustomContext("target", set.name);
    for (const auto& [name, prepare] : bench::all_jobs(set, bench::Purpose::kTiming)) {
        const auto time = [prepare](benchmark::State& state) {
            const bench::Job job = prepare();
            for ([[maybe_unused]] auto _ : state) job.run();
            const bench::Work work = job.check();
            state.counters[work.unit + "_per_second"] = {
                static_cast<double>(work.count), benchmark::Counter::kIsIterationInvariantRate};
        };
        auto* const timed = benchmark::RegisterBenchmark(name.c_str(), time);
        timed->Unit(benchmark::kMillisecond);
        // The comparisons work on threads of their own.
        if (name.starts_with("pipeline/agree")) timed->UseRealTime();
        if (name.starts_with("pipeline/compare")) timed->MeasureProcessCPUTime();
    }
    return benchmark::RunSpecifiedBenchmarks() > 0 ? kNothingWrong : kCouldNotDoTheJob;
} catch (const std::exception& error) {
    os::note(std::string("ruins-bench: ") + error.what());
    return kCouldNotDoTheJob;
}
