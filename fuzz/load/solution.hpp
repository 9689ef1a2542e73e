// From a source file or a command line to a subject that can be run in any directory.
#pragma once

#include "fuzz/os/process.hpp"
#include "fuzz/subject/submission.hpp"

namespace ruins::os {

struct BuildOptions {
    std::uint64_t memory = 0;   ///< What the program will be allowed.
    Words flags{};              ///< The user's, for C and C++. They come last, so they win.
    fs::path directory{};       ///< That the paths among those are relative to.
    std::string interpreter{};  ///< For Python.
};

/// Throws unless `file` can be read, is in a known language, and its compiler is installed.
void require_buildable(const fs::path& file, const BuildOptions& options);

/// "gcc" for a C source, "g++" for one in C++, and so on; empty for any other file.
std::string_view compiler_for(const fs::path& file);

/// The path of `tool`. Throws if it is not installed.
std::string installed(const std::string& tool, std::string_view package);

/// Builds a copy of `file` in `directory`, which must outlast the result.
harness::Submission build_program(const fs::path& file, const fs::path& directory,
                                  const BuildOptions& options, const Stop& stop);

/// Words that name files in `directory` become absolute paths, as the command will run elsewhere.
harness::Submission program_from_command(const Words& words, const fs::path& directory,
                                         const Stop& stop);

}  // namespace ruins::os
