// Finds the line on which an engine crashed or was looping.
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

/// Gives `fault` the file and line that the notes in `errors` point to, if `library` has lines.
/// Forks, so no other thread may be running.
void locate(harness::Fault& fault, std::string errors, const fs::path& library, const Stop& stop);

}  // namespace ruins::os
