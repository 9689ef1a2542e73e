// The relic rule on plain integers, for code that is compiled only once.
#pragma once

#include "solver/bitboard/relics-inl.hpp"

namespace ruins::detail {

namespace portable = HWY_NAMESPACE;

}  // namespace ruins::detail
