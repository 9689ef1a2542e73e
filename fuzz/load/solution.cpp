#include "fuzz/load/solution.hpp"

#include <fmt/format.h>

#include <csignal>
#include <sstream>

#include "fuzz/load/build.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::os {
namespace {

struct Language {
    std::string_view extensions;
    const char* tool;
    const char* package;
    Submission (*build)(const Build&);
};

constexpr std::array<Language, 4> kLanguages{{
    {" .c ", "gcc", "gcc", build_native},
    {" .cpp .cc .cxx .c++ ", "g++", "g++", build_native},
    {" .py ", "python3", "python3", build_python},
    {" .java ", "javac", "default-jdk-headless", build_java},
}};

const Language* find_language(const fs::path& file) {
    std::string extension = file.extension() == ".C" ? ".cpp" : file.extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return std::tolower(c); });
    for (const Language& language : kLanguages)
        if (language.extensions.find(' ' + extension + ' ') != std::string::npos) return &language;
    return nullptr;
}

const Language& language_of(const fs::path& file) {
    if (const Language* const language = find_language(file)) return *language;
    throw std::invalid_argument(file.string() +
                                " does not end in .c, .cpp, .py or .java. To run anything else, "
                                "use `ruins check -- COMMAND`.");
}

std::string tool_for(const Language& language, const BuildOptions& options) {
    if (language.build != build_python || options.interpreter.empty())
        return installed(language.tool, language.package);
    if (const auto path = find_program(options.interpreter)) return *path;
    throw std::invalid_argument("cannot find the interpreter " + options.interpreter);
}

}  // namespace

std::string_view compiler_for(const fs::path& file) {
    const Language* const language = find_language(file);
    return language ? language->tool : "";
}

std::string installed(const std::string& tool, std::string_view package) {
    if (const auto path = find_program(tool)) return *path;
    throw std::runtime_error(
        fmt::format("{} is not installed. On Debian: apt install {}", tool, package));
}

void require_buildable(const fs::path& file, const BuildOptions& options) {
    read_source(file);
    tool_for(language_of(file), options);
}

Submission build_program(const fs::path& file, const fs::path& directory,
                         const BuildOptions& options, const Stop& stop) {
    const Language& language = language_of(file);
    // Under `ulimit -f`, writing the copy is then an error with a message, and not our death.
    std::signal(SIGXFSZ, SIG_IGN);
    // Flags may name files of that directory. Python and javac would take modules from it.
    BuildOptions own = options;
    if (language.build != build_native) own.directory.clear();
    return language.build(
        {file, read_source(file), tool_for(language, options), directory, stop, own});
}

Submission program_from_command(const Words& words, const fs::path& directory, const Stop& stop) {
    const bool is_path = words.front().find('/') != std::string::npos;
    const auto program =
        find_program(is_path ? (directory / words.front()).string() : words.front());
    if (!program) throw std::invalid_argument("cannot find a program to run for " + words.front());
    Command command{words, {{"PYTHONDONTWRITEBYTECODE", "1"}, {"PYTHON_COLORS", "0"}}};
    command.words.front() = *program;
    Words absent;
    for (std::string& word : command.words) {
        std::error_code ignored;
        if (word.empty() || word == kInputFile) continue;
        if (fs::exists(directory / word, ignored)) {
            word = directory / word;
            continue;
        }
        if (fs::path(word).has_extension()) absent.push_back(word);
        std::istringstream script(word);
        for (std::string part; script >> part;)
            if (fs::exists(directory / part, ignored) && part != kInputFile) absent.push_back(part);
    }
    if (setting("CLASSPATH").empty()) command.environment.emplace_back("CLASSPATH", directory);
    // Nothing is known of its runtime, and some reserve terabytes.
    Submission submission = submission_of({{words.front()}, command, UINT64_MAX}, stop);
    submission.absent_arguments = absent;
    return submission;
}

}  // namespace ruins::os
