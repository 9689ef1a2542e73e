// What the builds of the four languages share.
#pragma once

#include "fuzz/load/solution.hpp"

namespace ruins::os {

using harness::Played;
using harness::Submission;
using harness::Warning;

/// Somebody's program, ready to run.
struct Program {
    harness::Subject::Identity identity;
    Command command;
    std::uint64_t address_space;  ///< What it may reserve without using it.
    /// Adds to a run what its language lets us see.
    std::function<void(Played&, const Limits&)> review{};
    /// May play a game without a new process, except after a restart. All jobs share it.
    std::function<std::optional<Played>(std::string_view input, const Limits&)> reuse{};
};

/// Its outcomes are the numbers with which its output begins. Forks, so no other thread may be
/// running.
std::shared_ptr<harness::Subject> subject_of(Program program, const Stop& stop);

/// With what any program has.
Submission submission_of(const Program& program, const Stop& stop);

/// The lines of the user's file that are in use at one moment, innermost first.
using Stack = std::vector<int>;

/// One source file on its way to running. Only a copy of it is ever compiled.
struct Build {
    fs::path file;
    std::string source;  ///< In UTF-8.
    std::string tool;
    fs::path directory;
    const Stop& stop;
    BuildOptions options{};

    /// Returns the path.
    std::string save(const std::string& name, std::string_view text) const;

    /// Throws if the machine does not let it run.
    Run run_tool(const Words& words) const;

    /// The compile error that `run` shows. Throws if the compiler found no fault with `copy`.
    Submission refused(const Run& run, const std::string& copy) const;

    /// Its runs get the user's file name in the place of `copy`, and none of our notes. `locate`
    /// gives a run's fault its lines before that.
    Program program(Command command, const std::string& copy,
                    const std::function<void(Played&)>& locate = {}) const;
};

/// Class and file names may be Korean whatever the user's locale is.
Command in_utf8(Command command);

/// `library` goes before any that `command` preloads already. A bare name is one of ours, and is
/// left out if it is not installed.
Command preloading(const fs::path& library, Command command);

Command with_large_stack(Command command);

struct Compiled {
    Words command;  ///< All but its output.
    Run run;
};

/// Compiles C or C++ into `output` in the build's directory. C++ gets each of `standards` in turn,
/// and the first one's errors.
Compiled compile_native(const Build& build, const std::string& copy, const Words& flags,
                        const Words& standards, const std::string& output);

Submission build_native(const Build& build);
Submission build_python(const Build& build);
Submission build_java(const Build& build);

struct JavaProgram {
    std::string source;  ///< With no public top-level type, so it compiles under any file name.
    std::string package{};
    std::string main_class{};
    std::string public_class{};
};

JavaProgram prepare_java(const std::string& source);

/// In UTF-8. Throws if it is too large for a solution.
std::string read_source(const fs::path& file);

/// The words, literals and signs of C, C++ or Java, without comments. They point into `source`.
std::vector<std::string_view> tokens_of(std::string_view source);

/// Code of ours inside a solution leaves notes on standard error: this byte, a topic and a text.
inline constexpr std::string_view kNote = "\x1e";

/// Takes each `start` out of `text` with the rest of its line, and returns those rests.
Words take_lines(std::string& text, std::string_view start);

/// A stack for each `heading` in `text`, of the numbers that follow `mark`.
std::vector<Stack> stacks_in(std::string_view text, std::string_view heading,
                             std::string_view mark);

/// From the innermost call that all `stacks` share, outwards. A loop that never ends is in one of
/// these, and not in whichever function it happened to be calling.
Stack lines_in(std::vector<Stack> stacks);

inline Words joined(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

}  // namespace ruins::os
