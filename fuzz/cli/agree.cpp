#include "fuzz/cli/commands.hpp"
#include "fuzz/linux/files.hpp"
#include "fuzz/linux/game_files.hpp"
#include "fuzz/linux/terminal.hpp"
#include "fuzz/report/agree_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

std::variant<harness::GameFeed, harness::BulkFeed> feed_for(const Agree& options,
                                                            harness::GameStream& files) {
    const Search& search = options.search;
    const bool unbounded = search.time || !options.files.empty();
    const std::uint64_t usual = options.bulk ? harness::kDefaultBulkGames : harness::kDefaultGames;
    const std::uint64_t count = search.games.value_or(unbounded ? UINT64_MAX : usual);
    const auto read = [&files, count](std::uint64_t first, std::span<Game> room) {
        return files.fill(
            room.first(std::min<std::uint64_t>(room.size(), count - std::min(count, first))));
    };
    if (!options.files.empty()) return harness::GameFeed{read, true};
    if (options.shard.index >= count)
        throw std::invalid_argument(fmt::format(
            "this shard holds none of the {} games. Ask for more games, or fewer shards.", count));
    if (options.bulk)
        return harness::BulkFeed{search.seed, {count, options.shard.index, options.shard.count}};
    return harness::generated_feed(
        harness::Generator(search.seed, options.profile, options.playable), count,
        options.shard.index, options.shard.count);
}

std::string replay_command(const Agree& options, const Context& context, const std::string& file) {
    std::string command = shell_word(os::own_program()) + " agree";
    if (context.instruction_set.name != detail::best_instruction_set().name)
        command = fmt::format("RUINS_TARGET={} {}", context.instruction_set.name, command);
    if (options.oracle != context.engines.front().name) command += " --oracle " + options.oracle;
    if (!options.plant.empty()) command += " --plant " + options.plant;
    return command + ' ' + shell_word(os::fs::absolute(file).string());
}

std::string describe_finding(const Agree& options, const harness::Finding& finding,
                             const harness::Engines& engines) {
    std::string text =
        fmt::format("{} disagrees with {} on game {}", engines[finding.disagreement.engine].name,
                    options.oracle, finding.number * options.shard.count + options.shard.index);
    text += options.files.empty() ? fmt::format(" of seed {}", options.search.seed)
                                  : ", counting from 0";
    if (finding.known) return text + fmt::format(", with the known symptom {}.\n", finding.symptom);
    if (finding.games.size() > 1)
        text +=
            fmt::format(", but only when {} games are played together.\n\n", finding.games.size());
    else
        text += fmt::format(". Shrunk from {} numbers to {}:\n\n{}\n", finding.original_numbers,
                            harness::numbers_in(finding.games.front()),
                            printable_lines(finding.text(), "  "));
    text += report::describe(finding.disagreement, engines);
    if (options.keep_going) text += fmt::format("  symptom:  {}\n", finding.symptom);
    if (finding.games.size() > 1) return text;
    return text + report::caveat(finding.is_legal(), finding.disagreement.changes_output());
}

std::string describe_agreement(const Agree& options, const harness::Agreement& agreement,
                               const harness::Engines& engines) {
    const harness::Tally& tally = agreement.tally;
    if (tally.games == 0)
        return agreement.interrupted ? "Interrupted before any game was played.\n" : "";
    const char* const so_far = agreement.incomplete ? "Before the error, " : "";
    const auto played_all = [&](const auto& engine) {
        return !options.bulk || engine.can.plays_in_bulk;
    };
    // In bulk, only the sample has steps to find situations in.
    const std::string situations =
        options.bulk
            ? ""
            : report::situation_table(tally.census, options.playable || !options.files.empty()) +
                  '\n';
    return fmt::format(
        "{}\n{}{}{} engines agree on {} of {} games ({} turns, {} of them against the "
        "reference).\n",
        report::speed_table(engines, tally), situations,
        agreement.interrupted ? "Interrupted. So far, " : so_far,
        std::ranges::count_if(engines, played_all), options.bulk ? "the outcomes" : "every step",
        with_commas(tally.games), with_commas(tally.turns),
        with_commas(tally.turns_against_reference));
}

}  // namespace

ExitStatus run(const Agree& options, const Context& context) {
    const Search& search = options.search;
    const Stopwatch stopwatch;
    harness::GameStream files(options.files, os::open_games);
    const harness::AgreementPlan plan{
        options.bulk ? harness::bulk_line_up(context.engines, options.plant)
                     : harness::line_up(context.engines, options.oracle, options.plant),
        feed_for(options, files),
        search.jobs,
        context.instruction_set,
        search.time,
        [&](std::uint64_t games) {
            os::show_progress(fmt::format("{} games {}, {:.0f} s", with_commas(games),
                                          options.keep_going ? "played" : "agree",
                                          stopwatch.elapsed().count()));
        },
        options.keep_going ? harness::AtFinding::kKeepGoing : harness::AtFinding::kStop,
        options.known};
    os::FindingsDirectory findings(search.out);
    // A signal must still end a wait for somebody's typing.
    if (std::ranges::count(options.files, "-") == 0) os::stop_on_signals(context.stop);
    if (options.files.empty() && !search.json)
        os::print(fmt::format("seed {}, profile {}, vectors {}\n\n", search.seed,
                              options.bulk ? "bulk" : options.profile,
                              context.instruction_set.name));

    harness::Agreement agreement = harness::run_agreement(plan, context.stop);
    agreement.incomplete |= files.error() != nullptr;
    std::vector<report::Saved> saved;
    for (const harness::Finding& finding : agreement.findings) {
        if (!search.json && !saved.empty()) os::print("\n");
        if (!search.json) os::print(describe_finding(options, finding, plan.engines));
        const std::string file = findings.free_stem("disagreement", {".in"}) + ".in";
        os::write_new_file(file, finding.text());
        saved.push_back({file, replay_command(options, context, file)});
        if (!search.json)
            os::print(fmt::format("\nSaved as {}. To replay it:\n  {}\n", printable(file),
                                  saved.back().replay));
    }
    if (search.json)
        os::print(report::to_json(agreement, plan.engines, search.seed, saved));
    else if (saved.empty())
        os::print(describe_agreement(options, agreement, plan.engines));
    else if (options.keep_going)
        os::print(fmt::format("\n{} of {} games failed.\n",
                              with_commas(agreement.tally.failing_games),
                              with_commas(agreement.tally.games)));
    try {
        if (files.error()) std::rethrow_exception(files.error());
    } catch (const std::exception& error) {
        if (saved.empty()) throw;
        os::note(error.what());
    }
    return saved.empty() ? kNothingWrong : kFoundSomething;
}

}  // namespace ruins::cli
