#include <ruins/solver.hpp>

#include "fuzz/cli/agree_work.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/game_files.hpp"

namespace ruins::cli {
namespace {

/// The first games of files are `kept` for the sanitized pass: standard input cannot be read twice.
/// Those that `yours` would skip are kept too, so that the games keep their numbers.
std::variant<harness::GameFeed, harness::BulkFeed> feed_for(const Agree& options,
                                                            harness::GameStream& files,
                                                            harness::SubjectSpan yours,
                                                            std::vector<Game>& kept) {
    const Search& search = options.search;
    const bool unbounded = search.time || options.has_default_time() || !options.files.empty();
    const std::uint64_t in_bulk =
        options.with.empty() ? harness::kDefaultBulkGames : harness::kDefaultBulkGamesWithLibraries;
    const std::uint64_t usual = options.bulk ? in_bulk : harness::kDefaultGames;
    const std::uint64_t count = search.games.value_or(unbounded ? UINT64_MAX : usual);
    auto read = [&, count, yours, taken = std::uint64_t{0}](std::uint64_t first,
                                                            std::span<Game> room) mutable {
        const std::size_t size = files.fill(
            room.first(std::min<std::uint64_t>(room.size(), count - std::min(count, first))));
        for (const Game& game : room.first(yours.empty() ? 0 : size)) {
            if (taken == harness::kDefaultGames || kept.size() == 10 * harness::kDefaultGames)
                break;
            kept.push_back(game);
            if (any_has(&harness::Traits::takes_illegal_games, yours) ||
                harness::keeps_promises(game, play(game)))
                ++taken;
        }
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

/// Our own engines meet the stored games in the tests.
harness::GameLists first_games_for(const Agree& options, const FindingSaver& saver,
                                   harness::SubjectSpan yours) {
    if (yours.empty()) return saver.kept_files();
    const bool gets_stored = options.files.empty() && options.profile == harness::kMix;
    return after_kept(saver.kept_files(),
                      gets_stored ? harness::stored_games() : std::vector<Game>(), yours);
}

harness::Subjects line_up_for(const Agree& options, const harness::Subjects& all) {
    if (options.bulk) return harness::bulk_line_up(all, options.plant);
    if (options.is_quick()) return harness::quick_line_up(all);
    return harness::line_up(all, options.oracle.empty() ? "reference" : options.oracle,
                            options.plant);
}

}  // namespace

ExitStatus run(const Agree& options, Stop& stop) {
    const Search& search = options.search;
    const Stopwatch stopwatch;
    harness::GameStream files(os::game_files(options.files),
                              std::bind_front(os::open_games_until, std::cref(stop)));
    FindingSaver saver(search);
    os::stop_on_signals(stop);
    const auto& set = os::chosen_instruction_set();
    const harness::Subjects ours = harness::engines_for(set);
    const harness::Subjects all = os::with_external_engines(ours, options.with, stop);
    const harness::SubjectSpan yours = std::span(all).subspan(ours.size());
    std::vector<Game> from_files;
    const harness::AgreementPlan plan{
        line_up_for(options, all),
        feed_for(options, files, yours, from_files),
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
        first_games_for(options, saver, yours),
        options.has_default_time() ? harness::kDefaultGames : 1,
        options.is_quick()};
    if (options.files.empty() && !search.json)
        os::print(fmt::format("seed {}, profile {}, vectors {}\n\n", search.seed,
                              options.bulk ? "bulk" : options.profile, set.name));

    harness::Agreement found = harness::search(plan, stop);
    AgreeWork work{options, plan, all, from_files, std::move(found)};
    // A signal may end the text in the middle of a game.
    if (!stop.requested()) work.error = files.error();
    minimise_findings(plan, work.agreement, stop);
    work.engines = report::efforts_by_engine(plan.subjects, work.agreement, options.bulk);
    add_later_passes(work, stop);
    return conclude(work, saver, stop);
}

}  // namespace ruins::cli
