#pragma once

#include <ruins/detail/step.hpp>

namespace ruins::reference {

/// The naive player: the method of the published C solution, function for function.
void play_reference(std::span<const Game> games, const detail::Results& results);

}  // namespace ruins::reference
