#pragma once

#include <string_view>
#include <vector>

namespace ruins::os {

/// The words, literals and signs of C, C++ or Java, without comments. They point into `source`.
std::vector<std::string_view> tokens_of(std::string_view source);

}  // namespace ruins::os
