// Source files as people save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ruins::os {

/// Python that no longer declares an encoding, for a copy that has been converted to UTF-8.
std::string without_coding_comment(std::string source);

struct JavaProgram {
    std::string source;      ///< With no public top-level type, so it compiles under any file name.
    std::string main_class;  ///< With its package.
};

JavaProgram prepare_java(std::string source);

/// The names of the files that `source` opens for reading, directly or through a named constant.
std::vector<std::string> files_read_by(std::string_view source);

}  // namespace ruins::os
