// Mistakes in the output alone: right scores, printed wrongly.
#pragma once

#include "fuzz/check/output_text.hpp"
#include "fuzz/check/verdict.hpp"

namespace ruins::check {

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

using ScoreReader = Words Printed::*;

/// Where to find the scores in these outputs. Null if other text leaves that in doubt.
ScoreReader score_reader(std::span<const Attempt> attempts);

}  // namespace ruins::check
