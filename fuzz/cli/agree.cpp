#include "fuzz/cli/agree_text.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/report/finding_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

std::variant<harness::GameFeed, harness::BulkFeed> feed_for(const Agree& options,
                                                            harness::GameStream& files) {
    const Search& search = options.search;
    const bool unbounded = search.time || !options.files.empty();
    const std::uint64_t in_bulk =
        options.with.empty() ? harness::kDefaultBulkGames : harness::kDefaultBulkGamesWithLibraries;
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
std::vector<Game> stored_games_for(const Agree& options,
                                   std::span<const std::shared_ptr<harness::Subject>> yours) {
    if (yours.empty() || !options.files.empty() || options.profile != harness::kMix) return {};
    const auto takes_illegal = [](const auto& one) { return one->traits.takes_illegal_games; };
    return std::ranges::any_of(yours, takes_illegal) ? harness::stored_games()
                                                     : harness::made_legal(harness::stored_games());
}

report::Saved save_and_tell(const Agree& options, harness::Finding& finding,
                            const harness::Subjects& subjects, os::FindingsDirectory& findings,
                            const Stop& stop) {
    const bool in_words = !options.search.json;
    finding.origin.seed = options.search.seed;
    if (!finding.origin.stored)
        finding.origin.game = finding.origin.game * options.shard.count + options.shard.index;
    if (in_words) os::print(describe_finding(options, finding));
    report::Saved saved{findings.free_stem("disagreement", {".in"}) + ".in"};
    os::write_new_file(saved.file, finding.input);
    if (check::can_be_named(finding)) {
        const check::Naming naming =
            check::name_mistakes(subject_of(finding.conditions, subjects), finding, stop);
        if (in_words)
            os::print(report::lesson(parse(finding.input), naming, os::output_has_colour()));
    }
    saved.finding = findings.save_finding(to_json_text(finding));
    saved.replay = os::replay_command(saved.finding);
    if (in_words)
        os::print(fmt::format("\nSaved as {}. To replay it:\n  {}\n", printable(saved.file),
                              saved.replay));
    return saved;
}

}  // namespace

ExitStatus run(const Agree& options, const Context& context) {
    const Search& search = options.search;
    const Stopwatch stopwatch;
    harness::GameStream files(options.files, os::open_games);
    // A signal must still end a wait for somebody's typing.
    if (std::ranges::count(options.files, "-") == 0) os::stop_on_signals(context.stop);
    const harness::Subjects all =
        os::with_external_engines(context.engines, options.with, context.stop);
    const harness::AgreementPlan plan{
        options.bulk ? harness::bulk_line_up(all, options.plant)
                     : harness::line_up(all, options.oracle, options.plant),
        feed_for(options, files),
        search.jobs,
        context.instruction_set,
        options.limits,
        search.time,
        [&](std::uint64_t games) {
            os::show_progress(fmt::format("{} games {}, {:.0f} s", with_commas(games),
                                          options.keep_going ? "played" : "agree",
                                          stopwatch.elapsed().count()));
        },
        options.keep_going ? harness::AtFinding::kKeepGoing : harness::AtFinding::kStop,
        options.known,
        stored_games_for(options, std::span(all).subspan(context.engines.size()))};
    os::FindingsDirectory findings(search.out);
    if (options.files.empty() && !search.json)
        os::print(fmt::format("seed {}, profile {}, vectors {}\n\n", search.seed,
                              options.bulk ? "bulk" : options.profile,
                              context.instruction_set.name));

    harness::Agreement agreement = harness::run_agreement(plan, context.stop);
    const auto engines = report::efforts_by_engine(plan.subjects, agreement, options.bulk);
    const bool one_played_none = std::ranges::any_of(engines, [&](const auto& engine) {
        return engine.games == 0 && (!options.bulk || engine.plays_in_bulk);
    });
    report::AgreeRun result{search.seed, context.stop.requested(),
                            one_played_none || files.error() != nullptr, engines};
    auto& saved = result.saved;
    for (harness::Finding& finding : agreement.findings) {
        if (!search.json && !saved.empty()) os::print("\n");
        saved.push_back(save_and_tell(options, finding, plan.subjects, findings, context.stop));
    }
    if (search.json)
        os::print(report::to_json(agreement, result));
    else if (saved.empty() && !one_played_none)
        os::print(describe_agreement(options, agreement.tally, result));
    else if (saved.empty() && result.interrupted)
        os::print("Interrupted before there was anything to tell.\n");
    else if (!saved.empty() && options.keep_going)
        os::print(describe_failures(agreement.tally, engines));
    try {
        if (files.error()) std::rethrow_exception(files.error());
    } catch (const std::exception& error) {
        if (saved.empty()) throw;
        os::note(error.what());
    }
    if (saved.empty() && one_played_none && !result.interrupted)
        throw std::invalid_argument(
            "none of the games is legal, so your engine has played none. See `ruins validate`.");
    return saved.empty() ? kNothingWrong : kFoundSomething;
}

}  // namespace ruins::cli
