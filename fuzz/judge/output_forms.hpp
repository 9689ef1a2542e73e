// Mistakes in the output alone: right scores, printed wrongly.
#pragma once

#include "fuzz/judge/output_text.hpp"

namespace ruins::judge {

/// A solution's output, taken apart once for the many comparisons to come.
struct Printed {
    explicit Printed(std::string_view output);

    Words words;
    std::vector<Words> lines;
    Words numbers;  ///< Its runs of digits.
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

/// Whether `scores` stand in order among the output's numbers. Long output passes this by chance.
bool scattered_through(const Words& scores, const Printed& printed);

}  // namespace ruins::judge
