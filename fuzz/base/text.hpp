// Text from anywhere, made safe to show.
#pragma once

#include <fmt/color.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ruins {

/// `text` on one line, with control characters and stray bytes spelled out as escapes.
std::string printable(std::string_view text);

/// As printable(), but keeping the lines, each with `indent` before it and a newline after.
std::string printable_lines(std::string_view text, std::string_view indent = "");

/// One word of a shell command that is safe to show and to paste.
std::string shell_word(std::string_view text);

/// The first line of `text` that holds any of `signs`.
std::optional<std::string> line_with(std::string_view text,
                                     std::initializer_list<std::string_view> signs);

/// The number after each `mark` in `text`, such as the line after a file's name.
std::vector<int> numbers_after(std::string_view mark, std::string_view text);

std::string replaced(std::string text, std::string_view old, std::string_view with);

/// The start and the end of a long text.
std::string abridged(std::string_view text, int lines_at_each_end = 12);

inline std::string with_commas(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

inline std::string in_bold(std::string_view text, bool enabled, fmt::text_style colour = {}) {
    return fmt::format(enabled ? fmt::emphasis::bold | colour : fmt::text_style(), "{}", text);
}

}  // namespace ruins
