#include "bench/benchmarks.hpp"
#include "fuzz/base/errors.hpp"
#include "fuzz/linux/terminal.hpp"

using namespace ruins;

int main(int count, char** arguments) try {
    benchmark::Initialize(&count, arguments);
    if (benchmark::ReportUnrecognizedArguments(count, arguments))
        return ruins::system::kCouldNotDoTheJob;
    benchmark::AddCustomContext("target", harness::chosen_target().name);
    bench::register_turns();
    bench::register_steps();
    bench::register_pipeline();
    const bool ran = benchmark::RunSpecifiedBenchmarks() > 0;
    return ran ? ruins::system::kNothingWrong : ruins::system::kCouldNotDoTheJob;
} catch (const std::exception& error) {
    ruins::system::note(std::string("ruins-bench: ") + error.what());
    return ruins::system::kCouldNotDoTheJob;
}
