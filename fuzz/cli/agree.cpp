#include <fmt/ranges.h>

#include "fuzz/cli/later_passes.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/report/finding_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

/// The first games of files are `kept`, as standard input cannot be read twice.
std::variant<harness::GameFeed, harness::BulkFeed> feed_for(const Agree& options,
                                                            harness::GameStream& files,
                                                            std::vector<Game>& kept) {
    const Search& search = options.search;
    const bool unbounded = search.time || options.has_default_time() || !options.files.empty();
    const std::uint64_t in_bulk =
        options.with.empty() ? harness::kDefaultBulkGames : harness::kDefaultBulkGamesWithLibraries;
    const std::uint64_t usual = options.bulk ? in_bulk : harness::kDefaultGames;
    const std::uint64_t count = search.games.value_or(unbounded ? UINT64_MAX : usual);
    const auto read = [&, count](std::uint64_t first, std::span<Game> room) {
        const std::size_t size = files.fill(
            room.first(std::min<std::uint64_t>(room.size(), count - std::min(count, first))));
        if (kept.size() < harness::kDefaultGames)
            kept.insert(kept.end(), room.begin(), room.begin() + size);
        return size;
    };
    if (!options.files.empty()) return harness::GameFeed{read, true};
    if (options.share.shard >= count)
        throw std::invalid_argument(fmt::format(
            "this shard holds none of the {} games. Ask for more games, or fewer shards.", count));
    const harness::Share share{count, options.share.shard, options.share.shards};
    if (options.bulk) return harness::BulkFeed{search.seed, share};
    return generated_feed(harness::Generator(search.seed, options.profile, options.playable),
                          share);
}

/// Our own engines meet these in the tests.
std::vector<Game> stored_games_for(const Agree& options,
                                   std::span<const std::shared_ptr<harness::Subject>> yours) {
    if (yours.empty() || !options.files.empty() || options.profile != harness::kMix) return {};
    const auto takes_illegal = [](const auto& one) { return one->traits.takes_illegal_games; };
    return std::ranges::any_of(yours, takes_illegal) ? harness::stored_games()
                                                     : harness::made_legal(harness::stored_games());
}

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
    if (tally.stored_games > 0)
        text += fmt::format(" and in {} stored ones", with_commas(tally.stored_games));
    if (options.is_quick())
        text += fmt::format(", and with the reference in {} of them",
                            with_commas(std::min(engine.games, tally.games_against_reference)));
    std::vector<std::string> functions;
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
    if (std::ranges::count(options.known, symptom) > 0)
        return text + fmt::format(", with the known symptom {}.\n", printable(symptom));
    text += report::describe(finding);
    return options.keep_going ? text + fmt::format("  symptom:  {}\n", printable(symptom)) : text;
}

/// For a run without a finding.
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

std::string describe_end(const Agree& options, const harness::Tally& tally,
                         const report::AgreeRun& run, bool one_played_none) {
    if (!run.saved.empty()) return options.keep_going ? describe_failures(tally, run.engines) : "";
    if (!one_played_none) return describe_agreement(options, tally, run);
    return run.interrupted ? "Interrupted before there was anything to tell.\n" : "";
}

std::exception_ptr thrown_by(const std::function<void()>& work) try {
    work();
    return nullptr;
} catch (const std::exception&) {
    return std::current_exception();
}

void tell(const Agree& options, harness::Finding& finding, const harness::Subjects& subjects,
          const Stop& stop) {
    const bool in_words = !options.search.json;
    finding.origin.seed = options.search.seed;
    if (!finding.origin.stored) finding.origin.game = options.share.index_of(finding.origin.game);
    if (in_words) os::print(describe_finding(options, finding));
    if (!check::can_be_named(finding)) return;
    const check::Naming naming =
        check::name_mistakes(subject_of(finding.conditions, subjects), finding, stop);
    if (in_words) os::print(report::lesson(parse(finding.input), naming, os::output_has_colour()));
}

report::Saved save(const harness::Finding& finding, os::FindingsDirectory& findings,
                   bool in_words) {
    report::Saved saved{findings.free_stem("disagreement", {".in"}) + ".in"};
    os::write_new_file(saved.file, finding.input);
    saved.finding = findings.save_finding(to_json_text(finding));
    saved.replay = os::replay_command(saved.finding);
    if (in_words)
        os::print(fmt::format("\nSaved as {}. To replay it:\n  {}\n", printable(saved.file),
                              saved.replay));
    return saved;
}

harness::Subjects line_up_for(const Agree& options, const harness::Subjects& all) {
    if (options.bulk) return harness::bulk_line_up(all, options.plant);
    if (options.is_quick()) return harness::quick_line_up(all);
    return harness::line_up(all, options.oracle.empty() ? "reference" : options.oracle,
                            options.plant);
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

ExitStatus run(const Agree& options, Stop& stop) {
    const Search& search = options.search;
    const Stopwatch stopwatch;
    harness::GameStream files(options.files, os::open_games);
    // A signal must still end a wait for somebody's typing.
    if (std::ranges::count(options.files, "-") == 0) os::stop_on_signals(stop);
    const auto& set = os::chosen_instruction_set();
    const harness::Subjects ours = harness::engines_for(set);
    const harness::Subjects all = os::with_external_engines(ours, options.with, stop);
    const Seconds time_to_build = os::processor_time();
    std::vector<Game> from_files;
    const harness::AgreementPlan plan{
        line_up_for(options, all),
        feed_for(options, files, from_files),
        search.jobs,
        set,
        options.limits,
        options.has_default_time() ? harness::kDefaultTime : search.time,
        [&](std::uint64_t games) {
            os::show_progress(fmt::format("{} games {}, {:.0f} s", with_commas(games),
                                          options.keep_going ? "played" : "agree",
                                          stopwatch.elapsed().count()));
        },
        options.keep_going,
        options.known,
        stored_games_for(options, std::span(all).subspan(ours.size())),
        options.has_default_time() ? harness::kDefaultGames : 1,
        options.is_quick()};
    os::FindingsDirectory findings(search.out);
    if (options.files.empty() && !search.json)
        os::print(fmt::format("seed {}, profile {}, vectors {}\n\n", search.seed,
                              options.bulk ? "bulk" : options.profile, set.name));

    harness::Agreement found = harness::search(plan, stop);
    const Seconds search_time = os::processor_time() - time_to_build;
    minimise_findings(plan, found, stop);
    AgreeWork work{options, plan, from_files, found,
                   report::efforts_by_engine(plan.subjects, found, options.bulk)};
    harness::Agreement& agreement = work.agreement;
    const bool one_played_none = std::ranges::any_of(work.engines, [&](const auto& engine) {
        return engine.games == 0 && (!options.bulk || engine.plays_in_bulk);
    });
    // What was found is told before either of these errors is.
    std::exception_ptr error = files.error();
    std::exception_ptr unsaved;
    const auto goes_on = [&] {
        const auto allows_more = [&](const harness::Finding& finding) {
            return options.keep_going && finding.evidence.fault.empty();
        };
        return !error && !one_played_none && !stop.requested() &&
               std::ranges::all_of(agreement.findings, allows_more);
    };
    if (plan.is_quick && goes_on()) add_reference_sample(work, all, stop);
    if (options.sanitize && goes_on()) error = thrown_by([&] { add_sanitized_pass(work, stop); });
    report::AgreeRun result{
        search.seed,  stop.requested(), one_played_none || error != nullptr,
        work.engines, search_time,      near_repeats_among(agreement.tally.games, options)};
    auto& saved = result.saved;
    for (harness::Finding& finding : agreement.findings) {
        if (!search.json && !saved.empty()) os::print("\n");
        tell(options, finding, all, stop);
        saved.emplace_back();
        if (!unsaved)
            unsaved = thrown_by([&] { saved.back() = save(finding, findings, !search.json); });
    }
    os::print(search.json ? report::to_json(agreement, result)
                          : describe_end(options, agreement.tally, result, one_played_none));
    if (unsaved) std::rethrow_exception(unsaved);
    try {
        if (error) std::rethrow_exception(error);
    } catch (const std::exception& trouble) {
        if (saved.empty()) throw;
        os::note(trouble.what());
    }
    if (saved.empty() && one_played_none && !result.interrupted)
        throw std::invalid_argument(
            "none of the games is legal, so your engine has played none. See `ruins validate`.");
    return saved.empty() ? kNothingWrong : kFoundSomething;
}

}  // namespace ruins::cli
