#include "fuzz/check/naming.hpp"
#include "fuzz/cli/commands.hpp"
#include "fuzz/cli/tests.hpp"
#include "fuzz/finding/minimise.hpp"
#include "fuzz/os/watchdog.hpp"
#include "fuzz/report/finding_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

using harness::Conditions;
using harness::Finding;
using harness::Replay;
using harness::Replayed;

/// What `finding` shows under other conditions, if that is a failure of the same kind.
std::optional<Finding> shown_under(const Conditions& conditions, Finding finding,
                                   const Stop& stop) try {
    finding.conditions = conditions;
    const auto shown = replay(finding, load_test(finding, stop).test, 1, stop).shown;
    return shown && shown->signature.kind == finding.signature.kind ? shown : std::nullopt;
} catch (const std::exception&) {
    return std::nullopt;
}

/// Conditions that would be simpler, the best first. The simpler they are, the more machines can
/// tell when the failure is fixed.
std::vector<Conditions> simpler_than(const Conditions& now) {
    std::vector<Conditions> all;
    if (now.test == "run" && now.has_users_code()) {
        // A fuzzer that dies names no engine.
        Conditions bare = now;
        bare.files = {}, bare.build = bare.directory = {};
        if (now.program != os::kEngineFuzzer) all.push_back(bare);
        if (engines_in(now).size() == 1) return all;
        for (const std::string& file : now.files) all.emplace_back(bare).files = {file};
        if (!now.build.empty()) all.emplace_back(now).files = {};
    } else if (now.test != "run" && !now.program.empty()) {
        Conditions in_process = now;
        in_process.program = {}, in_process.arguments = {}, in_process.sanitized = false;
        all = {in_process, in_process};
        // The fuzzers' compiler has a portable instruction set of its own.
        all.back().instruction_set = detail::runnable_instruction_sets().back().name;
    } else if (now.oracle != "reference") {
        all.emplace_back(now).oracle = "reference";
        // If it agrees with the reference, then the faster oracle was the wrong one.
        all.push_back({.subject = now.oracle});
    }
    return all;
}

Finding with_simplest_conditions(const Finding& finding, const Stop& stop) {
    for (const Conditions& conditions : simpler_than(finding.conditions))
        if (const auto shown = shown_under(conditions, finding, stop))
            return with_simplest_conditions(*shown, stop);
    return finding;
}

Finding simplified(const Finding& found, const Stop& stop) {
    // Each try starts a sanitized program, and has a stack symbolised.
    constexpr int kRunsOfAProgram = 24;
    Finding finding = with_simplest_conditions(found, stop);
    const Conditions& conditions = finding.conditions;
    const LoadedTest loaded = load_test(finding, stop);
    harness::Budget budget = budget_for(conditions);
    // A whole run is played again from its seed, and has no input to shrink.
    if (!conditions.program.empty())
        budget.runs = conditions.arguments == os::Words{os::kInputFile} ? kRunsOfAProgram : 0;
    finding = minimise_and_replay(finding, loaded.test, budget, stop);
    if (check::can_be_named(finding)) check::name_mistakes(loaded.subject, finding, stop);
    const auto fails_on = [&](const harness::InstructionSet& set) {
        Conditions other = conditions;
        other.instruction_set = set.name;
        return shown_under(other, finding, stop).has_value();
    };
    const auto& sets = detail::runnable_instruction_sets();
    if (!conditions.instruction_set.empty() && fails_on(sets.front()) && fails_on(sets.back()))
        finding.conditions.instruction_set.clear();
    return finding;
}

Replayed replay_file(const os::fs::path& file, bool minimise, const Stop& stop) try {
    constexpr std::size_t kLargestFile = 256 << 20;
    constexpr int kRunsOfAFlakyOne = 40;
    const std::string text = os::read_file(file, kLargestFile + 1);
    if (text.size() > kLargestFile) throw std::runtime_error("it is over 256 MiB");
    const Finding finding = harness::finding_from(text);
    if (!finding.conditions.build.empty())
        os::note("Building " + engines_in(finding.conditions).back().path.string());
    Replayed replayed = replay(finding, load_test(finding, stop).test,
                               finding.is_flaky() ? kRunsOfAFlakyOne : 1, stop);
    if (replayed.tried == 0) throw std::runtime_error("interrupted");
    if (minimise && replayed.shown) replayed.shown = simplified(*replayed.shown, stop);
    return replayed;
} catch (const std::exception& error) {
    return {.result = Replay::kCannotRunHere, .reason = error.what()};
}

std::string describe_replay(const os::fs::path& file, const Replayed& replayed) {
    const std::string name = printable(file.string());
    if (replayed.result == Replay::kCannotRunHere)
        return printable_lines(fmt::format("{}: cannot be run here: {}", name, replayed.reason));
    if (!replayed.shown)
        return replayed.tried == 1
                   ? name + ": passes.\n"
                   : fmt::format("{}: passes {} times. It was flaky, so it may still be there.\n",
                                 name, replayed.tried);
    Finding shown = *replayed.shown;
    // Another failure has not been tried again, and needs no excuse for that here.
    if (shown.tried == 0) shown.tried = shown.failed = 1;
    return fmt::format("{}: {}.\n{}{}{}", name,
                       replayed.result == Replay::kFails ? "still fails" : "fails in another way",
                       report::headline(shown), report::describe(shown),
                       report::describe_mistakes(shown));
}

}  // namespace

ExitStatus run(const ReplayFindings& options, Stop& stop) {
    std::vector<os::fs::path> files;
    for (const os::fs::path path : options.paths) {
        const auto found =
            os::fs::is_directory(path) ? os::findings_under(path) : std::vector{path};
        if (found.empty()) throw std::invalid_argument(path.string() + " holds no finding.json.");
        files.insert(files.end(), found.begin(), found.end());
    }
    os::stop_on_signals(stop);
    bool one_fails = false;
    bool one_cannot_run = false;
    for (const os::fs::path& file : files) {
        const Replayed replayed = replay_file(file, options.minimise, stop);
        if (stop.requested()) break;
        os::print(options.json ? report::to_json(file, replayed) : describe_replay(file, replayed));
        one_fails |= replayed.shown.has_value();
        one_cannot_run |= replayed.result == Replay::kCannotRunHere;
    }
    if (one_fails) return kFoundSomething;
    return one_cannot_run ? kCouldNotDoTheJob : kNothingWrong;
}

}  // namespace ruins::cli
