#pragma once

#include <string_view>

#include "fuzz/report/language.hpp"

namespace ruins::report {

/// What to tell somebody who has made the mistake `name`. Throws if it is no diagnosis.
std::string advice_on(std::string_view name, Language language);

}  // namespace ruins::report
