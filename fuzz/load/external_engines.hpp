// From the file that a user names with --with to an engine.
#pragma once

#include "fuzz/os/files.hpp"
#include "fuzz/subject/external.hpp"

namespace ruins::os {

inline constexpr Seconds kUsualPatience{2};

/// Adds an engine for each of `files`: C or C++ sources, or shared libraries. Each is named after
/// its file's stem. Forks, so no other thread may be running.
void add_externals(harness::Engines& engines, const std::vector<std::string>& files,
                   const Stop& stop, Seconds patience = kUsualPatience);

/// Leaves the engine in `file` as the shared library `output`. A source is compiled for `purpose`:
/// speed, counting, fuzzing or coverage. A library gets a link.
void compile_external(const fs::path& file, std::string_view purpose, const fs::path& output,
                      const Stop& stop);

/// The files that $RUINS_WITH names, one on each line.
std::vector<std::string> externals_in_environment();

}  // namespace ruins::os
