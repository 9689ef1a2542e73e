#include "fuzz/cli/agree_text.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/text.hpp"
#include "fuzz/report/agree_report.hpp"

namespace ruins::cli {
namespace {

std::string headline(const Agree& options, const harness::Finding& finding,
                     const harness::Engines& engines) {
    const harness::Disagreement& found = finding.disagreement;
    const std::string text =
        fmt::format("{} {} on", printable(engines[found.engine].name),
                    found.fault ? "fails" : "disagrees with " + options.oracle);
    const char* const call =
        found.fault && found.entry == harness::Entry::kMany ? " the call that begins with" : "";
    if (finding.is_stored) return fmt::format("{}{} stored game {}", text, call, finding.number);
    return fmt::format("{}{} game {}{}", text, call,
                       finding.number * options.shard.count + options.shard.index,
                       options.files.empty() ? fmt::format(" of seed {}", options.search.seed)
                                             : ", counting from 0");
}

std::string describe_games(const harness::Finding& finding) {
    constexpr std::size_t kMostShown = 4;
    const std::size_t games = finding.games.size();
    const std::string listing =
        games > kMostShown ? "" : printable_lines(finding.text(), "  ") + '\n';
    if (!finding.repeats.has_value())
        return fmt::format(
            ". Interrupted, so this was neither shrunk to the end nor tried again. Games saved: "
            "{}.\n\n{}",
            with_commas(games), listing);
    if (!*finding.repeats)
        return ", but not every time that it is given the same games. It may use chance, the "
               "clock, "
               "threads or unset memory.\n\n" +
               listing;
    if (games == 1 && harness::numbers_in(finding.games.front()) >= finding.original_numbers)
        return ":\n\n" + listing;
    if (games == 1)
        return fmt::format(". Shrunk from {} numbers to {}:\n\n{}", finding.original_numbers,
                           harness::numbers_in(finding.games.front()), listing);
    if (finding.disagreement.entry.value_or(harness::Entry::kMany) == harness::Entry::kMany)
        return fmt::format(", but only when {} games are played together.\n\n{}", games, listing);
    return fmt::format(
        ", but only after other games. It keeps something from one game to the next: it fails on "
        "the last of {}.\n\n{}",
        with_commas(games), listing);
}

/// External engines are not counted among the engines, as they may have been compared on less.
std::string describe_external(const Agree& options, const harness::Agreement& agreement,
                              const harness::Engine& engine, std::uint64_t games) {
    const harness::Tally& tally = agreement.tally;
    const bool skips_illegal = games < tally.games && !agreement.interrupted;
    std::string text =
        fmt::format("{} agrees with them on its {}, in {} of those games{}", printable(engine.name),
                    engine.can.tells_steps && !options.bulk ? "steps" : "scores alone",
                    games == tally.games ? "all" : with_commas(games),
                    skips_illegal ? " (it takes only legal ones)" : "");
    if (tally.stored_games > 0)
        text += fmt::format(" and in {} stored ones", with_commas(tally.stored_games));
    std::vector<const char*> functions;
    for (const harness::Entry entry : engine.external->entries) functions.push_back(name_of(entry));
    return fmt::format("{}. Its functions: {}.\n", text, fmt::join(functions, ", "));
}

}  // namespace

std::string describe_finding(const Agree& options, const harness::Finding& finding,
                             const harness::Engines& engines) {
    const harness::Disagreement& found = finding.disagreement;
    std::string text = headline(options, finding, engines);
    if (finding.known)
        return text + fmt::format(", with the known symptom {}.\n", printable(finding.symptom));
    text += describe_games(finding) + report::describe(found, engines);
    if (options.keep_going) text += fmt::format("  symptom:  {}\n", printable(finding.symptom));
    if (finding.games.size() > 1 || finding.repeats != true)
        return text + (found.entry && !finding.is_legal() ? "That game is not legal.\n" : "");
    if (found.is_timeout()) text += "If it is only slow to start, give a longer --timeout.\n";
    return text + report::caveat(finding.is_legal(), found.fault || found.changes_output());
}

std::string describe_agreement(const Agree& options, const harness::Agreement& agreement,
                               const harness::Engines& engines, bool cut_by_error) {
    const harness::Tally& tally = agreement.tally;
    if (tally.games == 0 || agreement.has_idle_external)
        return agreement.interrupted ? "Interrupted before there was anything to tell.\n" : "";
    const char* const so_far = cut_by_error ? "Before the error, " : "";
    const auto played_all = [&](const auto& engine) {
        return !engine.external && (!options.bulk || engine.can.plays_in_bulk);
    };
    // In bulk, only the sample has steps to find situations in.
    const std::string situations =
        options.bulk
            ? ""
            : report::situation_table(tally.census, options.playable || !options.files.empty()) +
                  '\n';
    std::string externals;
    for (std::size_t i = 0; i < engines.size(); ++i)
        if (engines[i].external)
            externals += describe_external(options, agreement, engines[i], tally.efforts[i].games);
    return fmt::format(
        "{}\n{}{}{} engines agree on {} of {} games ({} turns, {} of them against the "
        "reference).\n{}",
        report::speed_table(engines, tally), situations,
        agreement.interrupted ? "Interrupted. So far, " : so_far,
        std::ranges::count_if(engines, played_all), options.bulk ? "the outcomes" : "every step",
        with_commas(tally.games), with_commas(tally.turns),
        with_commas(tally.turns_against_reference), externals);
}

std::string describe_failures(const harness::Tally& tally, const harness::Engines& engines) {
    std::string text = fmt::format("\n{} of {} games failed.\n", with_commas(tally.failing_games),
                                   with_commas(tally.games));
    for (std::size_t i = 0; i < engines.size(); ++i)
        if (engines[i].external && tally.efforts[i].games < tally.games)
            text += fmt::format(
                "{} answered {} of them, so more may fail. After a hang, or many crashes, it skips "
                "some.\n",
                printable(engines[i].name), with_commas(tally.efforts[i].games));
    return text;
}

}  // namespace ruins::cli
