// From a source file or a command line to something that can be run in any directory.
#pragma once

#include "fuzz/linux/process.hpp"

namespace ruins::judge {

struct Program {
    system::Command command;
    /// What the compiler said, if it refused. Then there is nothing to run.
    std::optional<std::string> compile_error{};
    /// The same program under ASan and UBSan, if asked for and if it is C or C++.
    std::optional<system::Command> sanitized{};
    /// A file other than its input that it is built to read, and may fail on without a word.
    std::optional<std::string> other_file{};
    /// The words of a user's command that look like files, but are none.
    std::vector<std::string> absent_arguments{};
    /// What the user calls the source.
    std::string file_name{};
};

struct BuildOptions {
    std::uint64_t memory;
    bool sanitize = false;
};

/// Throws unless `file` can be read, is in a known language, and its compiler is installed.
void require_buildable(const system::fs::path& file);

/// Builds a copy of `file` in `directory`.
Program build_program(const system::fs::path& file, const system::fs::path& directory,
                      const BuildOptions& options);

/// Words that name files here become absolute paths, as the command will run elsewhere.
Program program_from_command(std::vector<std::string> words);

}  // namespace ruins::judge
