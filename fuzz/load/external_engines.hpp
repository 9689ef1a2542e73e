// From what the user chooses, on the command line or in the environment, to engines.
#pragma once

#include "fuzz/load/engine_builds.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::os {

/// `engines`, and then the user's. Forks, so no other thread may be running.
harness::Subjects with_external_engines(harness::Subjects engines,
                                        const std::vector<EngineSource>& sources, const Stop& stop);

/// Those of `engines` that can be built again with ASan and UBSan, so built. Forks too.
harness::Subjects sanitized_builds_of(const harness::Subjects& engines, const Stop& stop);

/// For a campaign. $RUINS_ACKNOWLEDGED has a line NAME/BUILD.so for each earlier build of the
/// engine NAME, under any folder. A failure that such a build shares has the subject BUILD.
void add_acknowledged(const harness::Subjects& engines,
                      const std::function<harness::Subjects(const fs::path&)>& load);

/// The files that the variable names, one on each line.
std::vector<std::string> engine_files_in_environment(const char* variable = "RUINS_WITH");

/// The one of that name, or with no name the fastest. Throws if this CPU does not have it.
const harness::InstructionSet& instruction_set_named(const std::string& name);

/// The one that $RUINS_TARGET names.
const harness::InstructionSet& chosen_instruction_set();

}  // namespace ruins::os
