#include "fuzz/check/external.hpp"
#include "fuzz/cli/agree_text.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/report/agree_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

std::variant<harness::GameFeed, harness::BulkFeed> feed_for(const Agree& options,
                                                            harness::GameStream& files) {
    const Search& search = options.search;
    const bool unbounded = search.time || !options.files.empty();
    const std::uint64_t in_bulk = options.externals.empty()
                                      ? harness::kDefaultBulkGames
                                      : harness::kDefaultBulkGamesWithExternals;
    const std::uint64_t usual = options.bulk ? in_bulk : harness::kDefaultGames;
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

/// Our own engines meet these in the tests.
std::vector<Game> stored_games_for(const Agree& options, const harness::Engines& engines) {
    if (options.externals.empty() || !options.files.empty() || options.profile != harness::kMix)
        return {};
    const auto takes_illegal = [](const auto& engine) {
        return engine.external && engine.external->takes_illegal_games;
    };
    return std::ranges::any_of(engines, takes_illegal)
               ? harness::stored_games()
               : harness::made_legal(harness::stored_games());
}

std::string replay_command(const Agree& options, const Context& context,
                           const harness::Finding& finding, const std::string& file) {
    std::string command = shell_word(os::own_program()) + " agree";
    if (context.instruction_set.name != detail::best_instruction_set().name)
        command = fmt::format("RUINS_TARGET={} {}", context.instruction_set.name, command);
    if (options.oracle != context.engines.front().name) command += " --oracle " + options.oracle;
    if (!options.plant.empty()) command += " --plant " + options.plant;
    for (const std::string& external : options.externals)
        command += " --with " + shell_word(os::fs::absolute(external).string());
    if (options.timeout != os::kUsualPatience)
        command += fmt::format(" --timeout {}s", options.timeout.count());
    // One process must see them all.
    if (finding.disagreement.entry && finding.games.size() > 1) command += " --jobs 1";
    return command + ' ' + shell_word(os::fs::absolute(file).string());
}

/// For an external engine that fails on one game by itself.
check::Naming name_mistakes(const harness::Finding& finding, const harness::Engines& engines,
                            std::uint64_t seed, const Stop& stop) {
    const harness::Disagreement& found = finding.disagreement;
    if (!found.entry || finding.known || finding.repeats != true || finding.games.size() > 1 ||
        !finding.is_legal())
        return {};
    return check::name_mistakes(*engines[found.engine].external->subject(*found.entry),
                                finding.games.front(), seed, stop);
}

report::Saved save_and_tell(const Agree& options, const Context& context,
                            const harness::Finding& finding, const harness::Engines& engines,
                            os::FindingsDirectory& findings) {
    const bool in_words = !options.search.json;
    if (in_words) os::print(describe_finding(options, finding, engines));
    report::Saved saved{findings.free_stem("disagreement", {".in"}) + ".in"};
    os::write_new_file(saved.file, finding.text());
    saved.replay = replay_command(options, context, finding, saved.file);
    const check::Naming naming = name_mistakes(finding, engines, options.search.seed, context.stop);
    if (naming.diagnosis) saved.mistakes = naming.diagnosis->model.names();
    if (!in_words) return saved;
    if (finding.disagreement.entry && !finding.known)
        os::print(report::lesson(finding.games[finding.disagreement.game], naming,
                                 os::output_has_colour()));
    os::print(
        fmt::format("\nSaved as {}. To replay it:\n  {}\n", printable(saved.file), saved.replay));
    return saved;
}

}  // namespace

ExitStatus run(const Agree& options, const Context& context) {
    const Search& search = options.search;
    const Stopwatch stopwatch;
    harness::GameStream files(options.files, os::open_games);
    // A signal must still end a wait for somebody's typing.
    if (std::ranges::count(options.files, "-") == 0) os::stop_on_signals(context.stop);
    harness::Engines engines = context.engines;
    os::add_externals(engines, options.externals, context.stop, options.timeout);
    const harness::AgreementPlan plan{
        options.bulk ? harness::bulk_line_up(engines, options.plant)
                     : harness::line_up(engines, options.oracle, options.plant),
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
        options.known,
        stored_games_for(options, engines)};
    os::FindingsDirectory findings(search.out);
    if (options.files.empty() && !search.json)
        os::print(fmt::format("seed {}, profile {}, vectors {}\n\n", search.seed,
                              options.bulk ? "bulk" : options.profile,
                              context.instruction_set.name));

    harness::Agreement agreement = harness::run_agreement(plan, context.stop);
    agreement.incomplete |= files.error() != nullptr;
    std::vector<report::Saved> saved;
    for (const harness::Finding& finding : agreement.findings) {
        if (!search.json && !saved.empty()) os::print("\n");
        saved.push_back(save_and_tell(options, context, finding, plan.engines, findings));
    }
    if (search.json)
        os::print(report::to_json(agreement, plan.engines, search.seed, saved));
    else if (saved.empty())
        os::print(describe_agreement(options, agreement, plan.engines, files.error() != nullptr));
    else if (options.keep_going)
        os::print(describe_failures(agreement.tally, plan.engines));
    try {
        if (files.error()) std::rethrow_exception(files.error());
    } catch (const std::exception& error) {
        if (saved.empty()) throw;
        os::note(error.what());
    }
    if (saved.empty() && agreement.has_idle_external && !agreement.interrupted)
        throw std::invalid_argument(
            "none of the games is legal, so your engine has played none. See `ruins validate`.");
    return saved.empty() ? kNothingWrong : kFoundSomething;
}

}  // namespace ruins::cli
