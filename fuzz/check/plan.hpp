// Which games a solution is given. Each depends only on the seed and its number.
#pragma once

#include "fuzz/check/verdict.hpp"

namespace ruins::check {

struct CheckPlan {
    std::uint64_t seed = 0;
    /// The user's limits on the search for a failure. With neither, it plays at least
    /// fewest_games(), and goes on until `usual_time` has passed.
    std::optional<std::uint64_t> games{};
    std::optional<Seconds> time{};
    Seconds usual_time{10};
    /// The runs that look for the cause are counted. This only cuts them short.
    Seconds search_time{180};
    std::optional<std::string> profile{};
    std::vector<Game> kept_games{};  ///< Played first. No limit counts them.
    /// The user's own, all legal. If there are any, no other game is played.
    std::vector<Game> own_games{};
    Limits limits{};
    int jobs = 1;
    /// Whether to use the sanitizers. Unless told, it does where the cause is not known without
    /// them.
    std::optional<bool> sanitize{};
    std::function<void(std::uint64_t games)> on_progress = [](std::uint64_t) {};
    std::function<void(std::uint64_t number, Verdict)> on_failure = [](std::uint64_t, Verdict) {};
};

/// The built-in games and a hundred more: a solution is not cleared on less.
std::uint64_t fewest_games();

/// All that must pass for a search to be complete, the kept games included.
std::uint64_t games_due(const CheckPlan& plan);

/// Nothing past the last of the user's own games.
std::optional<Game> planned_game(const CheckPlan& plan, std::uint64_t number);

/// With the longest legal wall. It stays legal, and its answer stays the same.
Game padded(const Game& game);

/// The built-in games, then fresh ones of every profile.
Game search_game(std::uint64_t seed, std::uint64_t number);

/// The first evidence for a name, padded: short games from each level of the stage tests, and the
/// built-in ones, on which every known mistake shows.
std::vector<Game> opening_games();

/// Padded, and in a mix that false diagnoses are known not to survive.
Game evidence_game(std::uint64_t seed, std::uint64_t number);

}  // namespace ruins::check
