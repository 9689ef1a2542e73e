#pragma once

#include <string>
#include <string_view>

namespace ruins::harness {

/// What `line` stands for, in printable ASCII. Spaces of any kind, HTML tags and spelt-out line
/// ends become a space, and a letter of any other script becomes '?'.
std::string plain_line(std::string_view line);

}  // namespace ruins::harness
