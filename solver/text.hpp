// The contest layout, without allocation, for callers that move millions of games.
#pragma once

#include <ruins/game.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace ruins::detail {

struct CleanText {
    std::size_t length;
    bool exact;  ///< Byte for byte as to_text() writes it.
};

/// Reads a game from the front of `text` if it stands there as to_text() writes it, but for a space
/// and a carriage return at the ends of lines. If it does not, `game` is left unspecified.
std::optional<CleanText> parse_clean(std::string_view text, Game& game);

void append_text(std::string& text, const Game& game);
void append_text(std::string& text, const Outcome& outcome);

}  // namespace ruins::detail
