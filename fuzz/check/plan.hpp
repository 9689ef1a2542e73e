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
    /// The user's own, all legal. If there are any, no other game is played.
    std::vector<Game> own_games{};
    Limits limits{};
    int jobs = 1;
    /// Use the sanitizers even where the cause is known without them.
    bool sanitize = false;
    std::function<void(std::uint64_t games)> on_progress = [](std::uint64_t) {};
    std::function<void(std::uint64_t number, Verdict)> on_failure = [](std::uint64_t, Verdict) {};
};

}  // namespace ruins::check
