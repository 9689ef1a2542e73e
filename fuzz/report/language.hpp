// Findings come in English or Korean. Each sentence stands beside its translation.
#pragma once

#include <fmt/format.h>

#include <string>

namespace ruins::report {

/// Called as `say(english, korean, arguments...)`, it formats the sentence in its own language.
struct Translator {
    bool into_korean = false;

    /// Both are checked against the arguments when compiling.
    template <class... Arguments>
    std::string operator()(fmt::format_string<const Arguments&...> english,
                           fmt::format_string<const Arguments&...> korean,
                           const Arguments&... arguments) const {
        return fmt::format(into_korean ? korean : english, arguments...);
    }
};

inline constexpr Translator kEnglish;

}  // namespace ruins::report
