// Finds the line on which native code crashed or was looping.
#pragma once

#include "fuzz/load/library.hpp"

namespace ruins::os {

/// In an engine's process. From now on, a crash or a SIGQUIT writes the stack to standard error,
/// as places in the library that holds `function`.
void note_stacks(const void* function);

/// Whether a SIGQUIT has come. It may have woken an engine that would have slept on.
bool was_asked_for_stack();

/// Whether a path in debug information is a whole one, outside the system and its compilers.
bool is_users_source(std::string_view path);

/// Gives `fault` the file and lines that the notes in `errors` point to, if `binary` has lines.
/// Only `file` counts, if there is one. Forks, so no other thread may be running.
void locate(harness::Fault& fault, std::string errors, const fs::path& binary, const Stop& stop,
            const std::string& file = "");

}  // namespace ruins::os
