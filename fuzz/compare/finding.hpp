// What a comparison of many games comes to.
#pragma once

#include "fuzz/compare/symptom.hpp"
#include "fuzz/games/situations.hpp"

namespace ruins::harness {

struct Finding {
    std::uint64_t number;  ///< Of the game in its run.
    /// The shrunk game; or, if it fails only among other games, the games that were played
    /// together.
    std::vector<Game> games;
    int original_numbers;
    Disagreement disagreement;
    std::string symptom;
    /// It was listed as known, and so was left as it was found.
    bool known = false;
    bool is_stored = false;  ///< Whether `number` counts the stored games.
    /// Whether it fails each time that `games` are played: an external engine may not. Unset if not
    /// tried.
    std::optional<bool> repeats = true;

    std::string text() const;
    bool is_legal() const;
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
    std::vector<Comparison::Effort> efforts{};

    void operator+=(const Tally& more) {
        games += more.games;
        turns += more.turns;
        failing_games += more.failing_games;
        games_against_reference += more.games_against_reference;
        turns_against_reference += more.turns_against_reference;
        census += more.census;
    }
};

enum class AtFinding { kStop, kKeepGoing };

struct Agreement {
    /// If it stops at a finding, it counts the games up to that one, whatever other workers did.
    Tally tally{};
    /// The first of each symptom, in the order of their games.
    std::vector<Finding> findings{};
    bool interrupted = false;
    /// No game was played, or some could not be read.
    bool incomplete = false;
    bool has_idle_external = false;  ///< It answered none of the games.

    bool has(std::string_view symptom) const {
        return std::ranges::count(findings, symptom, &Finding::symptom) > 0;
    }
    void add(const Finding& finding) {
        if (!has(finding.symptom)) findings.push_back(finding);
    }
    void operator+=(const Agreement& later) {
        tally += later.tally;
        for (const Finding& finding : later.findings) add(finding);
    }
    std::optional<Finding> first_finding() const {
        return findings.empty() ? std::nullopt : std::optional(findings.front());
    }
};

/// `found` is among `neighbours`, of which an external engine's finding keeps only the one game.
Finding finding_of(std::uint64_t number, std::span<const Game> neighbours, Disagreement found,
                   const Engines& engines);

/// Compares every step of `games`. Those that begin with a relic are played apart, as one of them
/// would keep a whole round of the others off the quiet circuit.
Agreement compare_steps(Comparison& comparison, std::span<const Game> games, Comparison::Play play,
                        AtFinding at_finding);

/// One job's means of making and comparing games, a chunk at a time.
class Checker {
  public:
    virtual ~Checker() = default;

    /// Gets the games of this chunk ready. False if no chunk follows it.
    virtual bool load(std::uint64_t chunk) = 0;
    virtual Agreement compare() = 0;

    /// For each engine of the line-up.
    virtual std::vector<Comparison::Effort> efforts() const = 0;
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
