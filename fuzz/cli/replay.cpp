#include "fuzz/finding/replay.hpp"

#include "fuzz/check/naming.hpp"
#include "fuzz/cli/commands.hpp"
#include "fuzz/cli/tests.hpp"
#include "fuzz/finding/minimise.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/os/watchdog.hpp"
#include "fuzz/report/finding_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

using harness::Finding;
using harness::Replay;
using harness::Replayed;

/// What `finding` shows after `change` to its conditions. Nothing if it cannot be run so.
std::optional<Finding> shown_with(Finding finding, const Stop& stop, auto change) try {
    change(finding.conditions);
    return replay(finding, load_test(finding, stop).test, 1, stop).shown;
} catch (const std::exception&) {
    return std::nullopt;
}

/// The simpler its conditions, the more machines can tell when it is fixed.
Finding with_simplest_conditions(Finding finding, const Stop& stop) {
    using harness::Conditions;
    const auto keep_if_the_same = [&](auto change) {
        const std::optional<Finding> shown = shown_with(finding, stop, change);
        if (shown && shown->signature == finding.signature) finding = *shown;
    };
    const Conditions before = finding.conditions;
    // A fuzzer that dies names no engine, so each is tried alone, and first none.
    if (before.test == "run" && !before.files.empty()) {
        auto shown = shown_with(finding, stop, [](Conditions& c) { c.files.clear(); });
        for (std::size_t i = 0; !shown && i < before.files.size(); ++i)
            shown = shown_with(finding, stop, [&](Conditions& c) { c.files = {before.files[i]}; });
        finding = shown.value_or(finding);
    }
    if (before.test != "compare" && before.test != "law") return finding;

    const auto& sets = detail::runnable_instruction_sets();
    // The fuzzers' compiler has a portable instruction set of its own.
    if (!before.program.empty())
        for (const std::string& set : {sets.back().name, before.instruction_set})
            keep_if_the_same([&](Conditions& c) {
                c.program = {}, c.arguments = {}, c.sanitized = false, c.instruction_set = set;
            });
    if (before.test == "compare" && before.oracle != "reference") {
        keep_if_the_same([](Conditions& c) { c.oracle = "reference"; });
        // If it agrees with the reference, then the faster oracle was the wrong one.
        const auto the_oracle = [&](Conditions& c) { c = {.subject = before.oracle}; };
        if (finding.conditions.oracle != "reference")
            finding = shown_with(finding, stop, the_oracle).value_or(finding);
    }
    return finding;
}

bool fails_on_any_set(const Finding& finding, const Stop& stop) {
    const auto fails_on = [&](const harness::InstructionSet& set) {
        const auto shown =
            shown_with(finding, stop, [&](auto& c) { c.instruction_set = set.name; });
        return shown && shown->signature == finding.signature;
    };
    const auto& sets = detail::runnable_instruction_sets();
    return fails_on(sets.front()) && fails_on(sets.back());
}

Finding simplified(const Finding& found, const Stop& stop) {
    // Each try starts a sanitized program, and has a stack symbolised.
    constexpr int kRunsOfAProgram = 24;
    Finding finding = with_simplest_conditions(found, stop);
    const harness::Conditions& conditions = finding.conditions;
    const LoadedTest loaded = load_test(finding, stop);
    harness::Budget budget;
    // A whole run is played again from its seed, and has no input to shrink.
    if (!conditions.program.empty())
        budget.runs = conditions.arguments == os::Words{os::kInputFile} ? kRunsOfAProgram : 0;
    finding = minimise_and_replay(finding, loaded.test, budget, stop);
    if (check::can_be_named(finding)) check::name_mistakes(loaded.subject, finding, stop);
    if (!conditions.instruction_set.empty() && fails_on_any_set(finding, stop))
        finding.conditions.instruction_set.clear();
    return finding;
}

Replayed replay_file(const os::fs::path& file, bool minimise, const Stop& stop) try {
    constexpr std::size_t kLargestFile = 256 << 20;
    constexpr int kRunsOfAFlakyOne = 40;
    const std::string text = os::read_file(file, kLargestFile + 1);
    if (text.size() > kLargestFile) throw std::runtime_error("it is over 256 MiB");
    const Finding finding = harness::finding_from(text);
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

ExitStatus run(const ReplayFindings& options, const Context& context) {
    std::vector<os::fs::path> files;
    for (const os::fs::path path : options.paths) {
        const auto found =
            os::fs::is_directory(path) ? os::findings_under(path) : std::vector{path};
        if (found.empty()) throw std::invalid_argument(path.string() + " holds no finding.json.");
        files.insert(files.end(), found.begin(), found.end());
    }
    os::stop_on_signals(context.stop);
    bool one_fails = false;
    bool one_cannot_run = false;
    for (const os::fs::path& file : files) {
        const Replayed replayed = replay_file(file, options.minimise, context.stop);
        if (context.stop.requested()) break;
        os::print(options.json ? report::to_json(file, replayed) : describe_replay(file, replayed));
        one_fails |= replayed.shown.has_value();
        one_cannot_run |= replayed.result == Replay::kCannotRunHere;
    }
    if (one_fails) return kFoundSomething;
    return one_cannot_run ? kCouldNotDoTheJob : kNothingWrong;
}

}  // namespace ruins::cli
