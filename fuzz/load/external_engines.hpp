// From what the user chooses, with --with or in the environment, to engines.
#pragma once

#include "fuzz/os/files.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::os {

/// `engines`, and then those in `files`: C or C++ sources, or shared libraries. Forks, so no other
/// thread may be running.
harness::Subjects with_external_engines(harness::Subjects engines,
                                        const std::vector<std::string>& files, const Stop& stop);

/// Those of `engines` that have a source, built again with ASan and UBSan. Forks too.
harness::Subjects sanitized_builds_of(const harness::Subjects& engines, const Stop& stop);

/// For a campaign. $RUINS_ACKNOWLEDGED has a line NAME/BUILD.so for each earlier build of the
/// engine NAME, under any folder. A failure that such a build shares has the subject BUILD.
void add_acknowledged(const harness::Subjects& engines,
                      const std::function<harness::Subjects(const fs::path&)>& load);

/// Leaves the engine in `file` as the shared library `output`. A source is compiled for `purpose`:
/// speed, counting, fuzzing or coverage. A library gets a link. Only an engine's library is
/// ever replaced.
void compile_engine(const fs::path& file, std::string_view purpose, const fs::path& output,
                    const Stop& stop);

/// The files that the variable names, one on each line.
std::vector<std::string> engine_files_in_environment(const char* variable = "RUINS_WITH");

/// The one of that name, or with no name the fastest. Throws if this CPU does not have it.
const harness::InstructionSet& instruction_set_named(const std::string& name);

/// The one that $RUINS_TARGET names.
const harness::InstructionSet& chosen_instruction_set();

}  // namespace ruins::os
