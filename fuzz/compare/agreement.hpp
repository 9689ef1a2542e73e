// A whole run of comparisons: many games, on all cores, ending at the first disagreement.
#pragma once

#include "fuzz/compare/comparison.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/situations.hpp"

namespace ruins::harness {

/// Enough to catch every catalogue entry, and a second or two of work.
inline constexpr std::uint64_t kDefaultGames = 5000;

/// Games numbered from 0.
struct GameFeed {
    /// Puts games `first` and on into `room`, and returns how many. Fewer than fit means the end.
    std::function<std::size_t(std::uint64_t first, std::span<Game> room)> fill;
    /// Whether calls must come one at a time and in order, as for a file.
    bool sequential = false;
};

/// Those of a generator's first `count` games whose index leaves `shard` when divided by `shards`.
GameFeed generated_feed(const Generator& generator, std::uint64_t count, std::uint64_t shard = 0,
                        std::uint64_t shards = 1);

struct Finding {
    std::uint64_t number;  ///< Of the game in its feed.
    /// The shrunk game; or, if it fails only in company, the games that were played together.
    std::vector<Game> games;
    int original_numbers;
    Disagreement disagreement;

    std::string text() const;
};

struct Tally {
    std::uint64_t games = 0;
    std::uint64_t turns = 0;
    Census census = Census(kSituations);
    std::vector<Comparison::Effort> efforts;

    void operator+=(const Tally& more) {
        games += more.games;
        turns += more.turns;
        census += more.census;
    }
};

struct Agreement {
    /// With a finding, it counts the games up to that one, whatever other workers had done.
    Tally tally;
    std::optional<Finding> finding;
    bool interrupted = false;
    /// No game was played, or some could not be read.
    bool incomplete = false;
};

struct AgreementPlan {
    std::vector<Engine> engines;
    GameFeed feed;
    int jobs = 1;
    InstructionSet instruction_set = detail::best_instruction_set();
    std::optional<Seconds> time{};
    std::function<void(std::uint64_t games)> on_progress = [](std::uint64_t) {};
};

/// The finding is the lowest-numbered game on which the engines disagree, whatever the job count.
Agreement run_agreement(const AgreementPlan& plan, const Stop& stop = {});

}  // namespace ruins::harness
