// One job's part in a long comparison, a chunk of games at a time.
#pragma once

#include <set>

#include "fuzz/compare/comparison.hpp"
#include "fuzz/games/situations.hpp"

namespace ruins::harness {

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

    void operator+=(Agreement&& later) {
        tally += later.tally;
        for (Finding& finding : later.findings)
            if (std::ranges::count(findings, finding.signature, &Finding::signature) == 0)
                findings.push_back(std::move(finding));
    }
};

enum class AtFinding { kStop, kKeepGoing };

class Checker {
  public:
    Checker(Comparison steps, AtFinding at_finding)
        : steps_(std::move(steps)), at_finding_(at_finding) {}
    virtual ~Checker() = default;

    /// Gets the games of this chunk ready. False if no chunk follows it.
    virtual bool load(std::uint64_t chunk) = 0;
    virtual Agreement compare() = 0;

    virtual std::vector<Effort> efforts() const { return steps_.efforts(); }

  protected:
    /// Compares every step of `games`, which are numbered from `first`.
    Agreement compare_steps(std::span<const Game> games, std::uint64_t first,
                            Comparison::Play play);

    Comparison steps_;
    AtFinding at_finding_;
    /// A finding's input can be large, so a job makes only its first of each signature.
    std::set<Signature> reported_;
};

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

}  // namespace ruins::harness
