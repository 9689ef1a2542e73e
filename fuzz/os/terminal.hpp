// Results go to standard output; progress, notes and errors to standard error.
#pragma once

#include "fuzz/base/text.hpp"

namespace ruins::os {

/// Throws if standard output cannot take it.
void print(std::string_view text);

/// One line on standard error, made printable, in place of any progress line.
void note(std::string_view line);

/// Rewrites the progress line, if standard error is a terminal. An empty `line` removes it.
void show_progress(std::string_view line);

bool output_has_colour();

}  // namespace ruins::os
