// The numbers on a line, out of whatever people put around them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ruins::harness {

struct ScannedLine {
    /// In ASCII, as written: the strict parser says what is wrong with "-1" or "2.5".
    std::vector<std::string> numbers;
    /// The comment markers and arrows before the numbers.
    std::string marks;
    /// The labels K and M, in the order in which they stand.
    std::string names;
    /// Whether words or a comment marker were left out.
    bool has_text = false;
    /// Whether words stand before the numbers.
    bool labelled = false;
    /// Whether words stand between numbers, as in a sentence or a mistyped row.
    bool interrupted = false;
};

ScannedLine scan_line(std::string_view line);

}  // namespace ruins::harness
