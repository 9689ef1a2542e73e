// Runs one job once, for Callgrind to count. Prints how much it did, and the signature.
#include <fmt/format.h>

#include "bench/jobs.hpp"
#include "fuzz/load/external_engines.hpp"

using namespace ruins;

/// Callgrind counts what all threads do between the start and the end of the function of this name.
extern "C" [[gnu::noinline]] void counted_play(const bench::Job& job) {
    job.run();
    // Keeps the call above from becoming a jump, which Callgrind would take for a return.
    asm volatile("" ::: "memory");
}

int main(int count, char** arguments) try {
    if (count != 2) throw std::invalid_argument("usage: ruins-bench-once JOB");
    const std::string wanted = arguments[1];
    for (const auto& [name, prepare] :
         bench::all_jobs(os::chosen_instruction_set(), bench::Purpose::kCounting)) {
        if (name != wanted) continue;
        const bench::Job job = prepare();
        counted_play(job);
        const bench::Work work = job.check();
        fmt::print("{} {}\n", work.count, work.signature);
        return 0;
    }
    throw std::invalid_argument("there is no job " + wanted);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
