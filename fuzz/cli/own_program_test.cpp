#include <fmt/ranges.h>

#include <cmath>
#include <ranges>
#include <sstream>

#include "fuzz/base/text.hpp"
#include "fuzz/cli/tests.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/ending.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/load/stack_notes.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::cli {
namespace {

using harness::Conditions;
using harness::Finding;

constexpr const char* kPlayedFile = "played.txt";

os::fs::path program_for(const Conditions& conditions, const os::fs::path& scratch,
                         const Stop& stop) {
    if (conditions.program == os::kEngineFuzzer) return os::link_engine_fuzzer(scratch, stop);
    const os::fs::path beside = os::fs::path(os::own_program()).parent_path();
    os::fs::path program = ((conditions.sanitized ? beside / "../../fuzz/bin" : beside) /
                            os::fs::path(conditions.program).filename())
                               .lexically_normal();
    if (os::fs::exists(program)) return program;
    throw std::runtime_error(
        fmt::format("it needs {}. In a checkout, run `scripts/build {} {}`", program.string(),
                    conditions.sanitized ? "fuzz" : "release", conditions.program));
}

os::Command command_for(const Conditions& conditions, const os::fs::path& libraries,
                        const Stop& stop) {
    os::Words words{program_for(conditions, libraries, stop)};
    if (conditions.sanitized) {
        words.push_back(fmt::format("-timeout={}", std::ceil(conditions.limits.time.count())));
        words.push_back(fmt::format("-rss_limit_mb={}", conditions.limits.memory >> 20));
    }
    words.insert(words.end(), conditions.arguments.begin(), conditions.arguments.end());
    os::Words engines;
    for (const os::EngineSource& source : engines_in(conditions)) {
        engines.push_back(libraries / (source.name + ".so"));
        os::compile_engine(source, conditions.sanitized ? "fuzzing" : "speed", engines.back(),
                           stop);
    }
    // A fuzz target finds these in its environment.
    const bool is_ruins = conditions.program == "ruins";
    if (is_ruins) {
        for (const std::string& engine : engines) words.push_back("--with=" + engine);
        if (!conditions.plant.empty()) words.push_back("--plant=" + conditions.plant);
    }
    const bool plays_all = conditions.instruction_set.empty() && !is_ruins;
    return {words,
            {{"RUINS_FINDINGS", "."},
             {"RUINS_PLAYED", kPlayedFile},
             {"RUINS_PLANT", conditions.plant},
             {"RUINS_WITH", fmt::format("{}", fmt::join(engines, "\n"))},
             {"RUINS_TARGET", plays_all ? "all" : conditions.instruction_set},
             {"ASAN_OPTIONS", "handle_abort=1:quarantine_size_mb=64:dedup_token_length=16"},
             {"UBSAN_OPTIONS", "print_stacktrace=1:dedup_token_length=16"},
             {"ASAN_SYMBOLIZER_PATH",
              os::find_program(os::llvm_tool("llvm-symbolizer")).value_or("")}}};
}

/// What follows `mark` on its line.
std::string after(std::string_view mark, std::string_view text) {
    const std::string line = line_with(text, {mark}).value_or(std::string(mark));
    return line.substr(line.find(mark) + mark.size());
}

/// Without its types, which may name a lambda by its path and line.
std::string bare_name(std::string function) {
    function = replaced(function, "(anonymous namespace)::", "");
    function = function.substr(0, function.find_first_of("<("));
    return function.substr(function.rfind(' ') + 1);
}

/// The first three functions of a sanitizer's token. Those of `abort` and of the runtimes are left
/// out, as every failed assertion has the same, and so are ours that call an engine.
std::string top_frames(std::string_view token) {
    std::vector<std::string> frames;
    for (const auto part : std::views::split(token, std::string_view("--"))) {
        const std::string frame = bare_name({part.begin(), part.end()});
        if (frame == "abort")
            frames.clear();
        else if (!frame.empty() && !frame.starts_with("__") && !frame.starts_with("std::"))
            frames.push_back(frame);
        if (frame.starts_with("ruins_play")) break;
    }
    return fmt::format("{}", fmt::join(frames | std::views::take(3), ", "));
}

/// Says what a sanitizer or libFuzzer saw, from its first words, at the first line of its stack
/// that is not the system's.
void take_report(harness::Evidence& evidence, const std::string& errors) {
    constexpr std::size_t kMostErrors = 3000;
    std::size_t start = std::string::npos;
    for (const char* const sign : {"Assertion", "panicked at", "runtime error", "ERROR:"})
        start = std::min(start, errors.find(sign));
    evidence.errors = start == std::string::npos
                          ? abridged(errors)
                          : errors.substr(errors.rfind('\n', start) + 1, kMostErrors);
    std::istringstream lines(errors);
    for (std::string line; evidence.line == 0 && std::getline(lines, line);) {
        const std::string place = '/' + after(" /", line);
        const std::vector<int> numbers = numbers_after(":", place);
        if (!line.starts_with("    #") || numbers.empty() || !os::is_users_source(place)) continue;
        evidence.line = numbers.front();
        evidence.file = os::fs::path(place.substr(0, place.find(fmt::format(":{}", evidence.line))))
                            .lexically_normal();
    }
}

/// The sanitizers and libFuzzer end a report with "SUMMARY: TOOL: KIND ...", and give the top of
/// its first stack as a token.
std::optional<Finding> death_in(const os::Run& run, const Conditions& conditions) {
    const std::string summary = after(": ", after("SUMMARY: ", run.errors));
    // The summary of a leak begins with its size.
    const std::string report =
        line_with(summary, {"leaked"}) ? "leak" : summary.substr(0, summary.find(' '));
    const auto fault = os::fault_in(run.exit, conditions.limits);
    if (run.exit.succeeded() || !fault) return std::nullopt;
    if (report.empty() && run.exit.cause == os::Exit::Cause::kReturned)
        throw std::runtime_error(
            fmt::format("{} {}:\n{}", conditions.program, fault->what, abridged(run.errors)));
    Finding death{{conditions.program, "crash"}, conditions, ""};
    death.conditions.test = "run";
    auto& [subject, kind, where] = death.signature;
    if (const auto engines = engines_in(conditions); engines.size() == 1)
        subject = engines.front().name;
    if (report == "timeout" || fault->kind == harness::Fault::Kind::kTimeout)
        kind = "timeout";
    else if (report == "out-of-memory" || fault->kind == harness::Fault::Kind::kMemory)
        kind = "memory";
    else if (report.empty())
        where = fault->signal;
    else
        where = report + " in " + top_frames(after("DEDUP_TOKEN: ", run.errors));
    death.evidence.fault = summary.empty() ? fault->what : "is stopped: " + report;
    death.evidence.hit_limit = kind != "crash";
    take_report(death.evidence, run.errors);
    return death;
}

/// Of the findings that the program saved, one of the subject in question if there is any.
std::optional<Finding> saved_in(const os::fs::path& directory, const Conditions& conditions) {
    std::optional<Finding> found;
    for (const os::fs::path& file : os::findings_under(directory)) {
        Finding saved = harness::finding_from(os::read_file(file, SIZE_MAX));
        if (!found || saved.signature.subject == conditions.subject) found = std::move(saved);
        if (found->signature.subject == conditions.subject) break;
    }
    if (!found) return found;
    // It knew the engines only as the libraries that we built.
    const std::vector<std::string> libraries = std::exchange(found->conditions.files, {});
    for (const auto& [path, build, name] : engines_in(conditions)) {
        if (std::ranges::count(libraries, name,
                               [](const os::fs::path& file) { return file.stem().string(); }) == 0)
            continue;
        if (build.empty())
            found->conditions.files.push_back(path);
        else
            found->conditions.build = build, found->conditions.directory = conditions.directory;
    }
    // A fuzz target does not know its limits.
    if (conditions.sanitized) found->conditions.limits = conditions.limits;
    return found;
}

}  // namespace

harness::Test own_program_test(const Conditions& conditions, const Stop& stop) {
    const auto libraries = std::make_shared<os::WatchedDirectory>(stop);
    const auto process =
        std::make_shared<os::Process>(command_for(conditions, libraries->path(), stop), stop);
    // libFuzzer has the same limits, and should be the first to say where they were passed.
    const Limits limits{conditions.limits.time + Seconds(3), 2 * conditions.limits.memory};
    return [conditions, libraries, process, limits](std::string_view input, Wait /*wait*/) {
        const os::Run run = process->run(input, limits, true);
        if (auto saved = saved_in(process->scratch(), conditions)) return saved;
        std::optional<Finding> death = death_in(run, conditions);
        if (!death) return death;
        const os::fs::path played = process->scratch() / kPlayedFile;
        death->input = os::fs::exists(played) ? os::read_file(played, SIZE_MAX) : input;
        const std::vector<Game> games = harness::games_of(death->input);
        death->evidence.legal = games.size() == 1 && harness::is_legal(games.front());
        return death;
    };
}

}  // namespace ruins::cli
