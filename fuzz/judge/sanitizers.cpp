#include "fuzz/judge/sanitizers.hpp"

#include "fuzz/judge/output_text.hpp"

namespace ruins::judge {

std::vector<SanitizerReport> sanitizer_reports(std::string_view errors,
                                               const std::string& file_name) {
    std::vector<SanitizerReport> reports;
    for (std::string& line : split(errors, "\n")) {
        if (line.find(": runtime error: ") == std::string::npos &&
            line.find("SUMMARY: AddressSanitizer") == std::string::npos)
            continue;
        const std::size_t copy = line.find("/solution.c");
        const std::size_t colon = line.find(':', copy);
        if (colon == std::string::npos) {
            reports.push_back({line.substr(0, line.find("0x")), line});
            continue;
        }
        const std::string line_number =
            line.substr(colon + 1, line.find_first_of(": ", colon + 1) - colon - 1);
        const std::size_t path = line.rfind(' ', copy) + 1;
        reports.push_back({line_number, line.replace(path, colon - path, file_name)});
    }
    return reports;
}

}  // namespace ruins::judge
