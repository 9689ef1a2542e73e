// Results go to standard output; progress, notes and errors to standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace ruins::system {

/// Throws if standard output cannot take it.
void print(std::string_view text);

/// One line on standard error, made printable, in place of any progress line.
void note(std::string_view line);

/// Rewrites the progress line, if standard error is a terminal. An empty `line` removes it.
void show_progress(std::string_view line);

bool output_has_colour();

/// `text` in an ANSI style such as "1;31", if `enabled`.
std::string styled(std::string_view text, std::string_view style, bool enabled);

/// `text` on one line, with control characters and stray bytes spelled out as escapes.
std::string printable(std::string_view text);

/// As printable(), but keeping the lines, each with `indent` before it and a newline after.
std::string printable_lines(std::string_view text, std::string_view indent = "");

/// One word of a shell command that is safe to show and to paste.
std::string shell_word(std::string_view text);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

}  // namespace ruins::system
