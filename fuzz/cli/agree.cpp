#include "fuzz/cli/commands.hpp"
#include "fuzz/linux/environment.hpp"
#include "fuzz/linux/files.hpp"
#include "fuzz/linux/terminal.hpp"
#include "fuzz/reader/reader.hpp"
#include "fuzz/report/agree_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

using system::with_commas;

/// The first `limit` games of `files`.
harness::GameFeed file_feed(const Files& files, std::uint64_t limit) {
    const auto reader = std::make_shared<std::optional<harness::GameReader>>();
    const auto fill = [=, file = files.begin(), end = files.end()](std::uint64_t first,
                                                                   std::span<Game> room) mutable {
        std::size_t count = 0;
        while (count < room.size() && first + count < limit && (*reader || file != end)) {
            if (!*reader) reader->emplace(harness::open_games(*file++, system::note));
            if ((*reader)->next(room[count]))
                ++count;
            else
                reader->reset();
        }
        return count;
    };
    return {fill, true};
}

harness::GameFeed feed_for(const Agree& options) {
    const Search& search = options.search;
    if (!options.files.empty()) return file_feed(options.files, search.games.value_or(UINT64_MAX));
    return harness::generated_feed(
        harness::Generator(search.seed, options.profile, options.playable),
        search.games.value_or(search.time ? UINT64_MAX : harness::kDefaultGames),
        options.shard.index, options.shard.count);
}

std::string replay_command(const Agree& options, const std::string& file) {
    std::string command = system::shell_word(system::own_program()) + " agree";
    if (&harness::chosen_target() != &detail::best_instruction_set())
        command = fmt::format("RUINS_TARGET={} {}", harness::chosen_target().name, command);
    if (options.oracle != harness::reference_engine().name)
        command += " --oracle " + options.oracle;
    if (!options.plant.empty()) command += " --plant " + options.plant;
    return command + ' ' + system::shell_word(system::fs::absolute(file).string());
}

std::string describe_finding(const Agree& options, const harness::Finding& finding,
                             const std::vector<harness::Engine>& engines) {
    std::string text =
        fmt::format("{} disagrees with {} on game {}", engines[finding.disagreement.engine].name,
                    options.oracle, finding.number * options.shard.count + options.shard.index);
    text += options.files.empty() ? fmt::format(" of seed {}", options.search.seed)
                                  : ", counting from 0";
    if (finding.games.size() > 1)
        text +=
            fmt::format(", but only when {} games are played together.\n\n", finding.games.size());
    else
        text += fmt::format(". Shrunk from {} numbers to {}:\n\n{}\n", finding.original_numbers,
                            harness::numbers_in(finding.games.front()),
                            system::printable_lines(finding.text(), "  "));
    return text + report::describe(finding.disagreement, engines);
}

std::string describe_agreement(const Agree& options, const harness::Tally& tally,
                               const std::vector<harness::Engine>& engines) {
    return fmt::format(
        "{}\n{}\n{}{} engines agree on every step of {} games ({} turns).\n",
        report::speed_table(engines, tally),
        report::situation_table(tally.census, options.playable || !options.files.empty()),
        system::interrupted() ? "Interrupted. So far, " : "", engines.size(),
        with_commas(tally.games), with_commas(tally.turns));
}

}  // namespace

ExitStatus run(const Agree& options) {
    const Search& search = options.search;
    const system::Stopwatch stopwatch;
    const harness::AgreementPlan plan{
        harness::line_up(options.oracle, options.plant), feed_for(options), search.jobs,
        search.time, [&](std::uint64_t games) {
            system::show_progress(fmt::format("{} games agree, {:.0f} s", with_commas(games),
                                              stopwatch.elapsed().count()));
        }};
    system::FindingsDirectory findings(search.out);
    // A signal must still end a wait for somebody's typing.
    if (std::ranges::count(options.files, "-") == 0) system::catch_interrupts();
    if (options.files.empty() && !search.json)
        system::print(fmt::format("seed {}, profile {}, vectors {}\n\n", search.seed,
                                  options.profile, harness::chosen_target().name));

    const harness::Agreement agreement = harness::run_agreement(plan);
    const auto& finding = agreement.finding;
    report::Saved saved;
    if (finding) {
        if (!search.json) system::print(describe_finding(options, *finding, plan.engines));
        saved.file = findings.free_stem("disagreement", {".in"}) + ".in";
        system::write_new_file(saved.file, finding->text());
        saved.replay = replay_command(options, saved.file);
    }
    if (search.json)
        system::print(report::to_json(agreement, plan.engines, search.seed, saved));
    else if (finding)
        system::print(fmt::format("\nSaved as {}. To replay it:\n  {}\n",
                                  system::printable(saved.file), saved.replay));
    else
        system::print(describe_agreement(options, agreement.tally, plan.engines));
    return finding ? system::kFoundSomething : system::kNothingWrong;
}

}  // namespace ruins::cli
