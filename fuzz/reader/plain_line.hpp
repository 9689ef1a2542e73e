#pragma once

#include <string>
#include <string_view>

namespace ruins::harness {

/// What is not UTF-8 becomes U+FFFD.
std::u32string characters_of(std::string_view text);

/// What `line` stands for, in printable ASCII. Spaces of any kind, HTML tags and spelt-out line
/// ends become a space, and a letter of any other script becomes '?'.
std::string plain_line(std::string_view line);

}  // namespace ruins::harness
