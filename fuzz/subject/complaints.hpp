// What a program's standard error tells of its trouble.
#pragma once

#include "fuzz/base/text.hpp"

namespace ruins {

/// Whether a program has printed an exception's stack, as Python and Java do.
inline bool shows_exception(std::string_view errors) {
    return line_with(errors, {"Traceback (most recent call last)", "\tat "}).has_value();
}

/// The line in which a program complains of a file that is not there.
inline std::optional<std::string> missing_file_complaint(std::string_view errors) {
    return line_with(errors, {"FileNotFoundError", "FileNotFoundException", "NoSuchFileException",
                              "No such file", "ENOENT", ": not found"});
}

}  // namespace ruins
