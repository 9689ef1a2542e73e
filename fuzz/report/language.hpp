// Findings come in English or Korean. Each sentence stands beside its translation.
#pragma once

#include <fmt/format.h>

#include <string>

namespace ruins::report {

enum class Language { kEnglish, kKorean };

/// Formats the sentence for `language`. Both are checked against the arguments when compiling.
template <class... Arguments>
std::string say(Language language, fmt::format_string<const Arguments&...> english,
                fmt::format_string<const Arguments&...> korean, const Arguments&... arguments) {
    return fmt::format(language == Language::kKorean ? korean : english, arguments...);
}

}  // namespace ruins::report
