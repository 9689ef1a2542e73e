// A whole run of comparisons: many games, on all cores.
#pragma once

#include <variant>

#include "fuzz/compare/bulk.hpp"
#include "fuzz/games/generator.hpp"

namespace ruins::harness {

/// Enough to catch every catalogue entry, and a second or two of work.
inline constexpr std::uint64_t kDefaultGames = 5000;

/// Games numbered from 0.
struct GameFeed {
    /// Puts games `first` and on into `room`, and returns how many. Fewer than fit means the end.
    std::function<std::size_t(std::uint64_t first, std::span<Game> room)> fill{};
    /// Calls must come one at a time and in order, and every game gets every kind of play.
    bool is_file = false;
};

GameFeed generated_feed(const Generator& generator, std::uint64_t count, std::uint64_t shard = 0,
                        std::uint64_t shards = 1);

/// It does not copy them.
GameFeed feed_of(std::span<const Game> games);

struct AgreementPlan {
    Subjects subjects;  ///< The first is the oracle.
    std::variant<GameFeed, BulkFeed> feed;
    int jobs = 1;
    InstructionSet instruction_set = detail::best_instruction_set();
    Limits limits{};
    std::optional<Seconds> time{};
    std::function<void(std::uint64_t games)> on_progress = [](std::uint64_t) {};
    AtFinding at_finding = AtFinding::kStop;
    /// Findings with these are left as they were found.
    std::vector<std::string> known_symptoms{};
    /// Played first.
    std::vector<Game> stored_games{};
};

/// The first finding is of the lowest-numbered game that fails, whatever the job count.
Agreement run_agreement(const AgreementPlan& plan, const Stop& stop = {});

}  // namespace ruins::harness
