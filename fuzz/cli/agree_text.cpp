#include "fuzz/cli/agree_text.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/text.hpp"
#include "fuzz/report/finding_report.hpp"

namespace ruins::cli {
namespace {

/// The user's engines are not counted among ours, as they may have been compared on less.
std::string describe_yours(const Agree& options, const harness::Tally& tally,
                           const report::EngineEffort& engine, bool interrupted) {
    const bool skips_illegal = engine.games < tally.games && !interrupted;
    std::string text =
        fmt::format("{} agrees with them on its {}, in {} of those games{}", printable(engine.name),
                    engine.tells_steps && !options.bulk ? "steps" : "scores alone",
                    engine.games >= tally.games ? "all" : with_commas(engine.games),
                    skips_illegal ? " (it takes only legal ones)" : "");
    if (tally.stored_games > 0)
        text += fmt::format(" and in {} stored ones", with_commas(tally.stored_games));
    return fmt::format("{}. Its functions: {}.\n", text, fmt::join(engine.functions, ", "));
}

}  // namespace

std::string describe_finding(const Agree& options, const harness::Finding& finding) {
    const harness::Origin& origin = finding.origin;
    const std::string symptom = finding.signature.symptom();
    std::string text = fmt::format("{} on {}game {}", report::headline(finding),
                                   origin.stored ? "stored " : "", origin.game);
    if (!origin.stored)
        text +=
            options.files.empty() ? fmt::format(" of seed {}", origin.seed) : ", counting from 0";
    if (std::ranges::count(options.known, symptom) > 0)
        return text + fmt::format(", with the known symptom {}.\n", printable(symptom));
    text += report::describe(finding);
    return options.keep_going ? text + fmt::format("  symptom:  {}\n", printable(symptom)) : text;
}

std::string describe_agreement(const Agree& options, const harness::Tally& tally,
                               const report::AgreeRun& run) {
    const char* const so_far = run.incomplete ? "Before the error, " : "";
    // In bulk, only the sample has steps to find situations in.
    const bool with_illegal = options.playable || !options.files.empty();
    const std::string situations =
        options.bulk ? "" : report::situation_table(tally.census, with_illegal) + '\n';
    int ours = 0;
    std::string yours;
    for (const report::EngineEffort& engine : run.engines) {
        if (!engine.functions.empty())
            yours += describe_yours(options, tally, engine, run.interrupted);
        else if (!options.bulk || engine.plays_in_bulk)
            ++ours;
    }
    return fmt::format(
        "{}\n{}{}{} engines agree on {} of {} games ({} turns, {} of them against the "
        "reference).\n{}",
        report::speed_table(run.engines), situations,
        run.interrupted ? "Interrupted. So far, " : so_far, ours,
        options.bulk ? "the outcomes" : "every step", with_commas(tally.games),
        with_commas(tally.turns), with_commas(tally.turns_against_reference), yours);
}

std::string describe_failures(const harness::Tally& tally,
                              std::span<const report::EngineEffort> engines) {
    std::string text = fmt::format("\n{} of {} games failed.\n", with_commas(tally.failing_games),
                                   with_commas(tally.games));
    for (const report::EngineEffort& engine : engines)
        if (!engine.functions.empty() && engine.games < tally.games)
            text += fmt::format(
                "{} answered {} of them, so more may fail. After a hang, or many crashes, it skips "
                "some.\n",
                printable(engine.name), with_commas(engine.games));
    return text;
}

}  // namespace ruins::cli
