// The exact contest layout, without allocation, for callers that move millions of games.
#pragma once

#include <ruins/game.hpp>

#include <string>
#include <string_view>

namespace ruins::detail {

/// Reads a game from the front of `text` if it stands there byte for byte as to_text() writes it.
/// Returns its length, or 0 if it does not, which leaves `game` unspecified.
std::size_t parse_exact(std::string_view text, Game& game);

void append_text(std::string& text, const Game& game);
void append_text(std::string& text, const Outcome& outcome);

}  // namespace ruins::detail
