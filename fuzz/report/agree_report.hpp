// What `ruins agree` tells about a run.
#pragma once

#include "fuzz/compare/agreement.hpp"

namespace ruins::report {

/// An engine's functions, taken together.
struct EngineEffort {
    std::string name;
    std::vector<std::string> functions{};  ///< Only the user's engines have any.
    double turns_per_second = 0;
    std::uint64_t games = 0;  ///< That each function answered, or in bulk the fastest.
    bool tells_steps = false;
    bool plays_in_bulk = false;
};

std::vector<EngineEffort> efforts_by_engine(const harness::Subjects& subjects,
                                            const harness::Agreement& agreement, bool in_bulk);

std::string speed_table(std::span<const EngineEffort> engines);

std::string situation_table(const harness::Census& census, bool with_illegal);

}  // namespace ruins::report
