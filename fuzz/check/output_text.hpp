// Taking a solution's output apart.
#pragma once

#include <ruins/solver.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/finding/finding.hpp"

namespace ruins::check {

using harness::line_of;
using Words = std::vector<std::string>;

inline constexpr std::string_view kWhiteSpace = " \t\r\n";

inline std::string_view without_trailing_space(std::string_view text) {
    return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

/// The non-empty pieces of `text` between any of `separators`.
inline Words split(std::string_view text, std::string_view separators = kWhiteSpace) {
    Words words;
    for (std::size_t start = text.find_first_not_of(separators); start < text.size();) {
        const std::size_t end = text.find_first_of(separators, start);
        words.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

inline Words words_of(const Outcome& outcome) {
    Words words;
    for (const int score : outcome.turn_scores()) words.push_back(std::to_string(score));
    return words;
}

}  // namespace ruins::check
