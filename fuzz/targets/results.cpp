// What a fuzz target leaves behind: its findings, and for a campaign its counts.
#include <cinttypes>
#include <cstdlib>

#include "fuzz/load/engine_builds.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/os/watchdog.hpp"
#include "fuzz/targets/stuck.hpp"
#include "fuzz/targets/support.hpp"

namespace ruins::fuzzing {
namespace {

struct Counts {
    std::uint64_t executions;
    std::uint64_t turns;
    std::uint64_t turns_against_reference;
} counts;

std::map<harness::Signature, int> reported;

/// libc formats it, so that the size of a count does not pass for an input's coverage.
void write_counts() {
    std::array<char, 200> json{};
    std::snprintf(json.data(), json.size(),
                  R"({"format": 1, "executions": %)" PRIu64 R"(, "turns": %)" PRIu64
                  R"(, "turns_against_reference": %)" PRIu64 R"(, "peak_megabytes": %)" PRIu64 "}",
                  counts.executions, counts.turns, counts.turns_against_reference,
                  os::peak_resident_bytes() >> 20);
    os::replace_file(os::setting("RUINS_FINDINGS") + "/counts.json", json.data());
}

}  // namespace

std::string program_name() { return os::fs::path(os::own_program()).filename(); }

bool is_wanted(const harness::Signature& signature) {
    constexpr int kMostOfOneSignature = 2;
    return reported[signature] < kMostOfOneSignature;
}

void report(harness::Finding finding) {
    ++reported[finding.signature];
    harness::Conditions& conditions = finding.conditions;
    const bool is_users = program_name() == os::kEngineFuzzer;
    // Of ours, only that target plays exactly the games that it is given.
    conditions.program = conditions.test == "compare" && !is_users ? "fuzz-games" : program_name();
    conditions.arguments = {os::kInputFile};
    conditions.sanitized = is_users || RUINS_LIBFUZZER != 0;
    conditions.limits = {Seconds(30), std::uint64_t{2} << 30};
    const std::string directory = os::setting("RUINS_FINDINGS");
    const std::string file = os::FindingsDirectory(directory).save_finding(to_json_text(finding));
    if (!directory.empty()) return;
    os::note(fmt::format("Found {} {}", finding.signature.symptom(), finding.signature.where));
    os::note("To see it: ruins replay " + shell_word(file));
    std::abort();
}

void count_turns(int turns, bool against_reference) {
    counts.turns += turns;
    counts.turns_against_reference += against_reference ? turns : 0;
}

void count_execution() {
    // A signal or a crash skips `atexit`, so the file is also written twice a second. The first
    // input writes it too, so that libFuzzer does not credit a later one with that code.
    static const bool is_wanted =
        !os::setting("RUINS_FINDINGS").empty() && std::atexit(write_counts) == 0;
    static const Stopwatch stopwatch;
    static Seconds due{};
    if (++counts.executions == 1 && is_wanted)
        count_stuck_time(os::setting("RUINS_FINDINGS") + "/stuck");
    stuck_milliseconds = 0;
    if (!is_wanted || stopwatch.elapsed() < due) return;
    due = stopwatch.elapsed() + Seconds(0.5);
    write_counts();
}

}  // namespace ruins::fuzzing
