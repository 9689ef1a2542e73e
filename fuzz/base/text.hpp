// Text from anywhere, made safe to show.
#pragma once

#include <fmt/color.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ruins {

/// `text` on one line, with control characters and stray bytes spelled out as escapes.
std::string printable(std::string_view text);

/// As printable(), but keeping the lines, each with `indent` before it and a newline after.
std::string printable_lines(std::string_view text, std::string_view indent = "");

/// One word of a shell command that is safe to show and to paste.
std::string shell_word(std::string_view text);

inline std::string with_commas(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

inline std::string in_bold(std::string_view text, bool enabled, fmt::text_style colour = {}) {
    return fmt::format(enabled ? fmt::emphasis::bold | colour : fmt::text_style(), "{}", text);
}

}  // namespace ruins
