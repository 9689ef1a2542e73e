// Names an external engine's mistakes as those of a whole program are named.
#pragma once

#include "fuzz/check/naming.hpp"
#include "fuzz/subject/external.hpp"

namespace ruins::check {

/// `subject` fails on `game`, which is legal.
Naming name_mistakes(harness::Subject& subject, const Game& game, std::uint64_t seed,
                     const Stop& stop);

}  // namespace ruins::check
