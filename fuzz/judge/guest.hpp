// Names a guest's mistakes as those of a whole program are named.
#pragma once

#include "fuzz/engines/guest.hpp"
#include "fuzz/judge/diagnosis.hpp"

namespace ruins::judge {

/// `seat` fails on `game`, which is legal.
std::optional<Diagnosis> diagnose_guest(harness::Seat& seat, const Game& game, std::uint64_t seed,
                                        const Stop& stop);

}  // namespace ruins::judge
