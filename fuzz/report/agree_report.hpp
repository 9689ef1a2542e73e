// What `ruins agree` tells about a run.
#pragma once

#include "fuzz/compare/agreement.hpp"

namespace ruins::report {

/// An engine's functions, taken together.
struct EngineEffort {
    std::string name;
    /// With the games that each answered. Only the user's engines have any.
    std::map<std::string, std::uint64_t> functions{};
    double turns_per_second = 0;
    std::uint64_t games = 0;  ///< That each function answered, or in bulk the fastest.
    std::uint64_t stored_games = 0;
    std::uint64_t games_against_reference = 0;  ///< In the sample after a quick search.
    std::uint64_t sanitized_games = 0;
    bool tells_steps = false;
    bool plays_in_bulk = false;
};

std::vector<EngineEffort> efforts_by_engine(const harness::Subjects& subjects,
                                            const harness::Agreement& agreement, bool in_bulk);

std::string speed_table(std::span<const EngineEffort> engines);

std::string situation_table(const harness::Census& census, bool with_illegal);

}  // namespace ruins::report
