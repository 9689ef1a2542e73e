// Taking an output apart, and the mistakes in it alone: right scores, printed wrongly.
#pragma once

#include <ruins/solver.hpp>

#include "fuzz/check/verdict.hpp"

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

/// Six digits are more than any score has, and cannot overflow.
inline int score_in(const std::string& word) { return std::atoi(word.substr(0, 6).c_str()); }

inline Words words_of(const Outcome& outcome) {
    Words words;
    for (const int score : outcome.turn_scores()) words.push_back(std::to_string(score));
    return words;
}

/// A solution's output, taken apart once for the many comparisons to come.
struct Printed {
    explicit Printed(std::string_view output);

    Words words;
    std::vector<Words> lines;
    Words numbers;       ///< Its runs of digits.
    Words bare_numbers;  ///< Those of its words that are numbers.
    Words last_line;
};

struct OutputForm {
    std::string_view name;  ///< Empty for the right form.
    int sightings;
    std::string_view summary;
    std::string_view korean;
    bool (*prints)(const Words& scores, const Printed& printed);
};

/// The right form first.
std::span<const OutputForm> output_forms();

inline constexpr std::string_view kDebugPrints = "debug-prints";

/// Whether the output is more than a line or a column of numbers that could be scores.
bool has_other_text(const Printed& printed, std::size_t turn_limit);

/// The mistaken form that the outputs have whatever their numbers are, if there is one.
const OutputForm* evident_form(std::span<const Attempt> attempts);

bool is_mostly_noise(std::span<const Attempt> attempts);

/// Whether it prints one number, however many turns score.
bool prints_one_number(std::span<const Attempt> attempts);

using ScoreReader = Words Printed::*;

/// Where to find the scores in these outputs. Null if other text leaves that in doubt.
ScoreReader score_reader(std::span<const Attempt> attempts);

}  // namespace ruins::check
