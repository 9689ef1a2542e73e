#include <benchmark/benchmark.h>

#include <ctime>
#include <fstream>

#include "bench/jobs.hpp"
#include "fuzz/base/errors.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/os/terminal.hpp"

using namespace ruins;

namespace {

/// In seconds, from any origin.
struct Clocks {
    double processor;  ///< Of all threads.
    double elapsed;    ///< Less this thread's waits for a free core, which other programs cause.
};

Clocks read_clocks() {
    static const Stopwatch stopwatch;
    double running = 0;
    double waiting = 0;
    std::ifstream("/proc/thread-self/schedstat") >> running >> waiting;
    return {static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
            stopwatch.elapsed().count() - waiting / 1e9};
}

/// It is there to show what a second core adds, so its time is the elapsed time.
bool has_two_jobs(const std::string& name) { return name.ends_with("jobs:2"); }

/// It only waits for a thread of its own, so its time is the processor time.
bool has_one_job(const std::string& name) {
    return name.starts_with("pipeline/compare") || name.ends_with("jobs:1");
}

/// Processor time misses a job that sleeps, and elapsed time one that takes more cores.
void time_job(const std::string& name, const bench::Job& job, benchmark::State& state) {
    const Clocks start = read_clocks();
    for ([[maybe_unused]] auto _ : state) job.run();
    const Clocks end = read_clocks();
    const double processor = end.processor - start.processor;
    const double elapsed = end.elapsed - start.elapsed;
    double seconds = std::max(processor, elapsed);
    if (has_one_job(name)) seconds = processor;
    if (has_two_jobs(name)) seconds = elapsed;
    const bench::Work work = job.check();
    state.counters[work.unit + "_per_second"] =
        static_cast<double>(work.count * state.iterations()) / seconds;
}

}  // namespace

int main(int count, char** arguments) try {
    benchmark::Initialize(&count, arguments);
    if (benchmark::ReportUnrecognizedArguments(count, arguments)) return kCouldNotDoTheJob;
    const auto& set = os::chosen_instruction_set();
    benchmark::AddCustomContext("target", set.name);
    const auto prepared = std::make_shared<std::pair<std::string, bench::Job>>();
    for (const auto& [name, prepare] : bench::all_jobs(set, bench::Purpose::kTiming)) {
        // It is called several times, to find the number of iterations.
        const auto time = [name, prepare, prepared](benchmark::State& state) {
            if (prepared->first != name) *prepared = {name, prepare()};
            time_job(name, prepared->second, state);
        };
        auto* const timed = benchmark::RegisterBenchmark(name.c_str(), time);
        timed->Unit(benchmark::kMillisecond);
        if (has_two_jobs(name)) timed->UseRealTime();
        if (has_one_job(name)) timed->MeasureProcessCPUTime();
    }
    return benchmark::RunSpecifiedBenchmarks() > 0 ? kNothingWrong : kCouldNotDoTheJob;
} catch (const std::exception& error) {
    os::note(std::string("ruins-bench: ") + error.what());
    return kCouldNotDoTheJob;
}
