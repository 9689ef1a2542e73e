// A whole run of comparisons: many games, on all cores.
#pragma once

#include <variant>

#include "fuzz/compare/comparison.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/situations.hpp"

namespace ruins::harness {

/// Enough to catch every catalogue entry, and a second or two of work.
inline constexpr std::uint64_t kDefaultGames = 5000;
/// With a user's engine, the search goes on for this long.
inline constexpr Seconds kDefaultTime{5};
/// A few seconds of work.
inline constexpr std::uint64_t kDefaultBulkGames = 5'000'000;
inline constexpr std::uint64_t kDefaultBulkGamesWithLibraries = 200'000;

/// Those of the first `count` games whose index leaves `shard` when divided by `shards`.
struct Share {
    std::uint64_t count;
    std::uint64_t shard = 0;
    std::uint64_t shards = 1;

    std::uint64_t index_of(std::uint64_t number) const { return number * shards + shard; }

    /// How many it has from number `first` on, but no more than `most`.
    std::size_t size_from(std::uint64_t first, std::size_t most) const {
        const std::uint64_t own = count / shards + (shard < count % shards ? 1 : 0);
        return std::min<std::uint64_t>(most, own - std::min(own, first));
    }
};

/// Games numbered from 0.
struct GameFeed {
    /// Puts games `first` and on into `room`, and returns how many. Fewer than fit means the end.
    std::function<std::size_t(std::uint64_t first, std::span<Game> room)> fill{};
    /// Calls must come one at a time and in order, and every game gets every kind of play.
    bool is_file = false;
};

GameFeed generated_feed(const Generator& generator, Share share);

/// It does not copy them.
GameFeed feed_of(std::span<const Game> games);

struct BulkFeed {
    std::uint64_t seed;
    Share share;
};

/// For a quick search: our fastest engine, which is proved, and then the user's.
Subjects quick_line_up(const Subjects& all);

/// The reference, the engines that play in bulk, then the plant.
Subjects bulk_line_up(const Subjects& all, std::string_view plant = "");

using GameLists = std::vector<std::vector<Game>>;

struct AgreementPlan {
    Subjects subjects;  ///< The first is the oracle.
    std::variant<GameFeed, BulkFeed> feed;
    int jobs = 1;
    InstructionSet instruction_set = detail::best_instruction_set();
    Limits limits{};
    std::optional<Seconds> time{};
    std::function<void(std::uint64_t games)> on_progress = [](std::uint64_t) {};
    bool keep_going = false;
    /// Findings with these are left as they were found.
    std::vector<std::string> known_symptoms{};
    /// Played first. No call has games of two lists, as a kept failure may need its very call.
    GameLists stored_games{};
    /// Those that are played even if the `time` is up.
    std::uint64_t fewest_games = 1;
    /// A quick search is for a finding alone. It counts no situations, begins with small chunks,
    /// and has the reference confirm what it finds.
    bool is_quick = false;

    /// Situations are counted in the first so many. Later generated games would show the same mix.
    std::uint64_t games_in_census() const {
        const auto* const games = std::get_if<GameFeed>(&feed);
        if (is_quick) return 0;
        return games != nullptr && !games->is_file ? kDefaultGames : UINT64_MAX;
    }
};

struct Tally {
    std::uint64_t games = 0;
    std::uint64_t turns = 0;
    std::uint64_t failing_games = 0;
    std::uint64_t stored_games = 0;  ///< Played before those, and counted in nothing else.
    /// Those that the reference played too. The rest are only between engines.
    std::uint64_t games_against_reference = 0;
    std::uint64_t turns_against_reference = 0;
    Census census = Census(kSituations);

    void operator+=(const Tally& more) {
        games += more.games;
        turns += more.turns;
        failing_games += more.failing_games;
        games_against_reference += more.games_against_reference;
        turns_against_reference += more.turns_against_reference;
        census += more.census;
    }
};

struct Agreement {
    /// If it stops at a finding, it counts the games up to that one, whatever other jobs did.
    Tally tally{};
    /// The first of each signature, in the order of their games.
    std::vector<Finding> findings{};
    std::vector<Effort> efforts{};  ///< For each subject of the line-up.
    /// Ours and the subjects', from the first game on. Starting and ending processes is left out.
    Seconds processor_time{};

    void operator+=(Agreement&& later) {
        tally += later.tally;
        processor_time += later.processor_time;
        for (Finding& finding : later.findings)
            if (std::ranges::count(findings, finding.signature, &Finding::signature) == 0)
                findings.push_back(std::move(finding));
    }
};

/// The first finding is of the lowest-numbered game that fails, whatever the job count.
Agreement search(const AgreementPlan& plan, const Stop& stop);

/// Throws if the reference does not bear out the oracle of a quick search.
void minimise_findings(const AgreementPlan& plan, Agreement& agreement, const Stop& stop);

/// Both of those.
Agreement run_agreement(const AgreementPlan& plan, const Stop& stop = {});

}  // namespace ruins::harness
