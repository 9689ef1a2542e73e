// The end of `agree`: what it says, what it saves, and its status.
#include <fmt/ranges.h>

#include "fuzz/cli/agree_work.hpp"
#include "fuzz/report/finding_report.hpp"
#include "fuzz/report/json.hpp"
#include "fuzz/subject/call_buffer.hpp"

namespace ruins::cli {
namespace {

/// The user's engines are not counted among ours, as they may have been compared on less.
std::string describe_yours(const Agree& options, const harness::Tally& tally,
                           const report::EngineEffort& engine, bool interrupted) {
    const bool skips_illegal = engine.games < tally.games && !interrupted;
    std::string games =
        (engine.games >= tally.games ? "all" : with_commas(engine.games)) + " of those games";
    if (options.is_quick()) games = with_commas(engine.games) + " games";
    std::string text = fmt::format("{} agrees with {} on its {}, in {}{}", printable(engine.name),
                                   options.is_quick() ? "batch" : "them",
                                   engine.tells_steps && !options.bulk ? "steps" : "scores alone",
                                   games, skips_illegal ? " (it takes only legal ones)" : "");
    if (engine.stored_games > 0)
        text += fmt::format(" and in {} stored ones", with_commas(engine.stored_games));
    if (options.is_quick())
        text += fmt::format(", and with the reference in {} of them",
                            with_commas(engine.games_against_reference));
    std::vector<std::string> functions;
    functions.reserve(engine.functions.size());
    for (const auto& [function, own] : engine.functions)
        functions.push_back(own == engine.games
                                ? function
                                : fmt::format("{} (in {} games)", function, with_commas(own)));
    text += fmt::format(". Its functions: {}. ", fmt::join(functions, ", "));
    return text + (engine.sanitized_games == 0
                       ? "It was not run under the sanitizers.\n"
                       : fmt::format("It played {} games under the sanitizers too.\n",
                                     with_commas(engine.sanitized_games)));
}

std::string describe_finding(const Agree& options, const harness::Finding& finding) {
    const harness::Origin& origin = finding.origin;
    const std::string symptom = finding.signature.symptom();
    std::string text = fmt::format("{} on {}game {}", report::headline(finding),
                                   origin.stored ? "stored " : "", origin.game);
    if (!origin.stored)
        text +=
            options.files.empty() ? fmt::format(" of seed {}", origin.seed) : ", counting from 0";
    if (!origin.stored && options.bulk && finding.conditions.sanitized)
        text += " in the profile " + options.profile;
    // A call that does not return tells nothing of its games.
    if (finding.conditions.function == name_of(harness::Entry::kMany) &&
        (finding.signature.kind == "crash" || finding.signature.kind == "timeout"))
        text += " (or a later one in that call)";
    if (std::ranges::count(options.known, symptom) > 0)
        return text + fmt::format(", with the known symptom {}.\n", printable(symptom));
    text += report::describe_briefly(finding);
    return options.keep_going ? text + fmt::format("  symptom:  {}\n", printable(symptom)) : text;
}

/// For a run without a finding.
std::string describe_agreement(const Agree& options, const harness::Tally& tally,
                               const report::AgreeRun& run) {
    const char* const so_far = run.incomplete ? "Before the error, " : "";
    // In bulk, only the sample has steps to find situations in.
    const bool with_illegal = options.playable || !options.files.empty();
    std::string situations = report::situation_table(tally.census, with_illegal) + '\n';
    if (options.files.empty() && !options.is_quick() && tally.games > harness::kDefaultGames)
        situations.insert(
            0, fmt::format("In the first {} games:\n", with_commas(harness::kDefaultGames)));
    if (options.bulk) situations.clear();
    int ours = 0;
    std::string yours;
    for (const report::EngineEffort& engine : run.engines) {
        if (!engine.functions.empty())
            yours += describe_yours(options, tally, engine, run.interrupted);
        else if (!options.bulk || engine.plays_in_bulk)
            ++ours;
    }
    const bool is_sample = options.is_quick();
    if (is_sample && tally.games_against_reference == 0) return "Interrupted. So far, " + yours;
    return fmt::format(
        "{}\n{}{}{} engines agree on {} of {} games ({} turns, {} of them against the "
        "reference).\n{}",
        report::speed_table(run.engines), situations,
        run.interrupted ? "Interrupted. So far, " : so_far, ours,
        options.bulk ? "the outcomes" : "every step",
        with_commas(is_sample ? tally.games_against_reference : tally.games),
        with_commas(is_sample ? tally.turns_against_reference : tally.turns),
        with_commas(tally.turns_against_reference), yours);
}

/// The last lines of a run that kept going.
std::string describe_failures(const harness::Tally& tally,
                              std::span<const report::EngineEffort> engines) {
    std::string text =
        fmt::format("\n{} of {} games were seen to fail{}.\n", with_commas(tally.failing_games),
                    with_commas(tally.games), tally.stored_games > 0 ? ", stored ones aside" : "");
    for (const report::EngineEffort& engine : engines)
        if (!engine.functions.empty() && engine.games < tally.games)
            text += fmt::format(
                "{} answered {} of them, so more may fail. It skips the games that it does not "
                "take, and some after a hang or many crashes.\n",
                printable(engine.name), with_commas(engine.games));
    return text;
}

std::string describe_end(const Agree& options, const harness::Tally& tally,
                         const report::AgreeRun& run, bool one_played_none) {
    if (!run.saved.empty()) return options.keep_going ? describe_failures(tally, run.engines) : "";
    if (!one_played_none) return describe_agreement(options, tally, run);
    return run.interrupted ? "Interrupted before there was anything to tell.\n" : "";
}

void tell(const Agree& options, harness::Finding& finding, const harness::Subjects& subjects,
          const Stop& stop) {
    const bool in_words = !options.search.json;
    finding.origin.seed = options.search.seed;
    if (!finding.origin.stored) finding.origin.game = options.share.index_of(finding.origin.game);
    if (in_words) os::print(describe_finding(options, finding));
    const std::string advice = advice_for(finding, subjects, stop);
    if (in_words) os::print(advice);
}

/// They are not independent of the games before them, so a rate of failure must leave them out.
std::uint64_t near_repeats_among(std::uint64_t games, const Agree& options) {
    if (options.bulk || !options.files.empty()) return 0;
    const harness::Generator generator(options.search.seed, options.profile);
    std::uint64_t count = 0;
    while (games-- > 0)
        count += generator.distance_to_model(options.share.index_of(games)) > 0 ? 1 : 0;
    return count;
}

}  // namespace

ExitStatus conclude(AgreeWork& work, FindingSaver& saver, const Stop& stop) {
    const Agree& options = work.options;
    const bool in_words = !options.search.json;
    harness::Agreement& agreement = work.agreement;
    report::AgreeRun run{.seed = options.search.seed,
                         .interrupted = stop.requested(),
                         .incomplete = work.one_played_none() || work.error != nullptr,
                         .engines = work.engines};
    if (!in_words) run.near_repeats = near_repeats_among(agreement.tally.games, options);
    for (harness::Finding& finding : agreement.findings) {
        if (in_words && !run.saved.empty()) os::print("\n");
        tell(options, finding, work.all, stop);
        run.saved.push_back(saver.save(finding, report::finding_page(finding)));
        if (in_words) os::print(where_saved(run.saved.back()));
    }
    os::print(in_words ? describe_end(options, agreement.tally, run, work.one_played_none())
                       : report::to_json(agreement, run));
    saver.throw_if_unsaved();
    try {
        if (work.error) std::rethrow_exception(work.error);
    } catch (const std::exception& error) {
        if (run.saved.empty()) throw;
        os::note(error.what());
    }
    if (!run.saved.empty()) return kFoundSomething;
    if (work.one_played_none() && !run.interrupted)
        throw std::invalid_argument(
            "none of the games is legal, so your engine has played none. See `ruins validate`.");
    return kNothingWrong;
}

}  // namespace ruins::cli
