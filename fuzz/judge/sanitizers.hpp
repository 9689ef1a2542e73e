#pragma once

#include <string>
#include <vector>

namespace ruins::judge {

struct SanitizerReport {
    std::string place;  ///< The same for every report of one slip, whatever addresses they quote.
    std::string text;
};

/// One line for each report of ASan or UBSan, with `file_name` in the place of our copy's path.
std::vector<SanitizerReport> sanitizer_reports(std::string_view errors,
                                               const std::string& file_name);

}  // namespace ruins::judge
