// Looks for a game that the solution fails.
#pragma once

#include "fuzz/check/plan.hpp"
#include "fuzz/check/program_runner.hpp"

namespace ruins::check {

struct Search {
    std::uint64_t games = 0;  ///< Up to and with the one that failed.
    Seconds time{};
    std::optional<Attempt> failure{};
    bool read_by_name = false;  ///< Whether some run took its game from input.txt.
};

/// The built-in games and a hundred more: a solution is not cleared on less.
std::uint64_t fewest_games();

/// Nothing past the last of the user's own games.
std::optional<Game> planned_game(const CheckPlan& plan, std::uint64_t number);

/// Goes on from `earlier` to the lowest-numbered failure that is not the machine's fault.
Search search(ProgramRunner& runner, const CheckPlan& plan, Search earlier = {});

}  // namespace ruins::check
