// The public interface of ruins::solver. Anything in ruins::detail may change between releases.
#pragma once

#include <ruins/game.hpp>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ruins {

/// Says why a text is not a game. what() is the cause alone, without the line.
class ParseError : public std::runtime_error {
  public:
    ParseError(int line, const std::string& cause) : std::runtime_error(cause), line_(line) {}

    /// Counts from 1.
    int line() const { return line_; }

  private:
    int line_;
};

/// Reads exactly one game in contest layout: `K M`, five rows, the wall. Extra spaces, CRLF and
/// blank lines at the end are allowed. Throws ParseError on anything else.
Game parse(std::string_view text);

/// The game in the exact contest layout. Throws std::invalid_argument as play() does.
std::string to_text(const Game& game);

/// The judge's output line, with its newline.
std::string to_text(const Outcome& outcome);

/// Throws std::invalid_argument if K, M or a piece is out of range.
Outcome play(const Game& game);

/// Plays games[i] into outcomes[i], several times faster than one by one. Throws
/// std::invalid_argument, before writing anything, on such a game or if the sizes differ.
void play(std::span<const Game> games, std::span<Outcome> outcomes);

}  // namespace ruins
