#include "bench/benchmarks.hpp"
#include "fuzz/base/errors.hpp"
#include "fuzz/linux/environment.hpp"
#include "fuzz/linux/terminal.hpp"

using namespace ruins;

int main(int count, char** arguments) try {
    benchmark::Initialize(&count, arguments);
    if (benchmark::ReportUnrecognizedArguments(count, arguments)) return kCouldNotDoTheJob;
    const auto& set = os::chosen_instruction_set();
    benchmark::AddCustomContext("target", set.name);
    bench::register_turns(set);
    bench::register_steps(set);
    bench::register_pipeline(set);
    const bool ran = benchmark::RunSpecifiedBenchmarks() > 0;
    return ran ? kNothingWrong : kCouldNotDoTheJob;
} catch (const std::exception& error) {
    ruins::os::note(std::string("ruins-bench: ") + error.what());
    return kCouldNotDoTheJob;
}
