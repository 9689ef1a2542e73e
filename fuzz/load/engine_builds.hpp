// From an engine as the user names it to a shared library.
#pragma once

#include "fuzz/load/library.hpp"
#include "fuzz/os/process.hpp"

namespace ruins::os {

/// Built for speed, counting, sanitizing, fuzzing or coverage. What a build command makes is kept
/// as $RUINS_BUILDS/PURPOSE/NAME.so if that is set, and is then not made again. Forks, so no other
/// thread may be running.
std::shared_ptr<LibraryFile> library_of(const EngineSource& source, std::string_view purpose,
                                        const Stop& stop);

/// False for a library that came ready-made.
bool can_be_built(const EngineSource& source);

/// Leaves that library, or a link to a ready-made one, at `output`. Only an engine's library is
/// ever replaced.
void compile_engine(const EngineSource& source, std::string_view purpose, const fs::path& output,
                    const Stop& stop);

/// The C compiler that fuzzing and coverage use, such as clang-19. Empty if there is none.
std::string clang_name();

/// The tool that belongs to that clang: llvm-cov-19 for llvm-cov.
std::string llvm_tool(const std::string& tool);

/// Links the installed fuzz library with this machine's libFuzzer, and returns the program. It is
/// in `directory`, unless $RUINS_FUZZER names one that a campaign has linked.
fs::path link_engine_fuzzer(const fs::path& directory, const Stop& stop);
inline constexpr const char* kEngineFuzzer = "fuzz-engine";

/// Of a tool that is given half a minute.
std::string output_of(const std::string& tool, std::string_view package, const Words& arguments,
                      const Stop& stop);

}  // namespace ruins::os
