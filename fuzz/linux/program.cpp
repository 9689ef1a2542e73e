#include "fuzz/linux/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fuzz/linux/environment.hpp"
#include "fuzz/linux/source.hpp"
#include "fuzz/linux/warden.hpp"
#include "fuzz/reader/decoder.hpp"

namespace ruins::os {
namespace {

using judge::Submission;
using Words = std::vector<std::string>;

constexpr std::size_t kLargestSource = 4 << 20;

/// Class and file names may be Korean whatever the user's locale is.
Command in_utf8(Words words) { return {std::move(words), {{"LC_ALL", "C.UTF-8"}}}; }

struct Job {
    fs::path file;
    std::string source;
    std::string tool;
    fs::path directory;
    BuildOptions options;

    std::string save(const std::string& name, std::string_view text) const {
        write_new_file(directory / name, text);
        return directory / name;
    }

    Run run_tool(const Words& words) const {
        const Limits generous{std::chrono::minutes(2), std::uint64_t{4} << 30};
        return Runner(in_utf8(words), options.stop).run("", generous);
    }

    auto start(const Command& command) const {
        return as_solution(command, options.jobs, options.stop);
    }
};

Words joined(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

/// What the compiler said, with the user's file name in the place of the copy's.
Submission refused(const Run& run, const Job& job, const std::string& copy) {
    std::string words = run.errors + run.output;
    const std::string name = job.file.filename();
    for (std::size_t at = 0; (at = words.find(copy, at)) != std::string::npos; at += name.size())
        words.replace(at, copy.size(), name);
    return {{}, words.empty() ? "The compiler was stopped at its time or memory limit." : words};
}

bool is_input(const std::string& name) {
    return fs::path(name).lexically_normal() == kInputFile || name.starts_with("/dev/") ||
           name.starts_with("/proc/");
}

/// The source may open a file in code that the preprocessor drops, so the binary has the last word.
std::optional<std::string> file_opened_by(const std::string& source, const fs::path& binary) {
    const std::string code = read_file(binary, 16 * kLargestSource);
    for (const std::string& name : files_read_by(source))
        if (!is_input(name) && code.find(name) != std::string::npos) return name;
    return std::nullopt;
}

/// Python and Java complain of a file that is absent, so only one that they find needs naming.
std::optional<std::string> file_found_by(const std::string& source) {
    const Words names = files_read_by(source);
    if (std::ranges::any_of(names, is_input)) return std::nullopt;
    std::error_code ignored;
    for (const std::string& name : names)
        if (name.starts_with('/') && fs::is_regular_file(name, ignored)) return name;
    return std::nullopt;
}

/// Tries each of `standards` in turn, as a name that is free in one is taken in the next.
Submission build_native(const Job& job, const std::string& copy_name, const Words& compiler,
                        const Words& standards) {
    const std::string copy = job.save(copy_name, job.source);
    const std::string binary = job.directory / "solution";
    const Words common = joined(
        compiler, {copy, "-w", "-lm", "-DONLINE_JUDGE", "-Dscanf_s=scanf", "-Dprintf_s=printf",
                   "-Dfopen_s(file,name,mode)=(!(*(file)=fopen(name,mode)))",
                   "-Dfreopen_s(file,name,mode,stream)=(!(*(file)=freopen(name,mode,stream)))",
                   "-D__int64=long long", "-iquote", fs::absolute(job.file).parent_path()});
    std::optional<Run> first_refusal;
    for (const std::string& standard : standards) {
        const Run run = job.run_tool(joined(common, {standard, "-o", binary}));
        if (!run.exit.succeeded()) {
            first_refusal = first_refusal.value_or(run);
            continue;
        }
        Submission program{.solution = job.start({{binary}}),
                           .other_file = file_opened_by(job.source, binary),
                           .file_name = job.file.filename()};
        if (!job.options.sanitize) return program;
        const std::string sanitized = binary + "-sanitized";
        const Run second = job.run_tool(
            joined(common, {standard, "-g", "-fsanitize=address,undefined", "-o", sanitized}));
        if (!second.exit.succeeded() && !job.options.stop.requested())
            throw std::runtime_error("cannot build with sanitizers: " + second.errors);
        program.sanitized = job.start({{sanitized}, {{"ASAN_OPTIONS", "detect_leaks=0"}}});
        return program;
    }
    return refused(*first_refusal, job, copy);
}

Submission build_c(const Job& job) {
    return build_native(job, "solution.c", {job.tool, "-O1"}, {"-std=gnu17"});
}

Submission build_cpp(const Job& job) {
    // Unoptimised, a function that lacks its `return` still returns, as it always does in C.
    return build_native(job, "solution.cpp", {job.tool, "-O0"},
                        {"-std=gnu++17", "-std=gnu++20", "-std=gnu++14"});
}

Submission build_python(const Job& job) {
    const std::string copy = job.save("solution.py", without_coding_comment(job.source));
    // Asking for sys.executable gets past a version manager's shim, which costs more than a run.
    const Run run = job.run_tool({job.tool, "-c",
                                  "import sys; sys.tracebacklimit = 0\n"
                                  "compile(open(sys.argv[1], 'rb').read(), sys.argv[1], "
                                  "'exec'); print(sys.executable, end='')",
                                  copy});
    if (!run.exit.succeeded()) return refused(run, job, copy);
    return {.solution = job.start(in_utf8({run.output, "-B", copy})),
            .other_file = file_found_by(job.source)};
}

Submission build_java(const Job& job) {
    const JavaProgram java = prepare_java(job.source);
    const std::string copy = job.save("Solution.java", java.source);
    const Run run = job.run_tool({job.tool, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
                                  "-encoding", "UTF-8", "-nowarn", "-d", job.directory, copy});
    if (!run.exit.succeeded()) return refused(run, job, copy);
    // The runtime beside the compiler is sure to understand its classes.
    const std::string beside = fs::canonical(job.tool).replace_filename("java");
    const auto runtime = find_program(fs::exists(beside) ? beside : "java");
    return {.solution = job.start(in_utf8(
                {runtime.value_or(beside), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                 "-XX:-UsePerfData", "-Xss64m",
                 fmt::format("-Xmx{}k", std::max<std::uint64_t>(job.options.memory >> 10, 1 << 14)),
                 "-cp", job.directory, java.main_class})),
            .other_file = file_found_by(job.source)};
}

struct Language {
    std::string_view extensions;
    const char* tool;
    const char* package;
    Submission (*build)(const Job&);
};

constexpr std::array<Language, 4> kLanguages{{
    {" .c ", "gcc", "gcc", build_c},
    {" .cpp .cc .cxx .c++ ", "g++", "g++", build_cpp},
    {" .py ", "python3", "python3", build_python},
    {" .java ", "javac", "default-jdk-headless", build_java},
}};

const Language& language_of(const fs::path& file) {
    std::string extension = file.extension() == ".C" ? ".cpp" : file.extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return std::tolower(c); });
    for (const Language& language : kLanguages)
        if (language.extensions.find(' ' + extension + ' ') != std::string::npos) return language;
    throw std::invalid_argument(file.string() +
                                " does not end in .c, .cpp, .py or .java. To run anything else, "
                                "use `ruins check -- COMMAND`.");
}

std::string tool_for(const Language& language) {
    if (const auto tool = find_program(language.tool)) return *tool;
    throw std::runtime_error(fmt::format("{} is not installed. On Debian: apt install {}",
                                         language.tool, language.package));
}

std::string read_source(const fs::path& file) {
    std::string source = read_file(file, kLargestSource + 1);
    if (source.size() > kLargestSource)
        throw std::invalid_argument(file.string() + " is over 4 MiB, too large for a solution.");
    return source;
}

}  // namespace

void require_buildable(const fs::path& file) {
    read_source(file);
    tool_for(language_of(file));
}

Submission build_program(const fs::path& file, const fs::path& directory,
                         const BuildOptions& options) {
    const Language& language = language_of(file);
    return language.build(
        {file, harness::to_utf8(read_source(file)), tool_for(language), directory, options});
}

Submission program_from_command(std::vector<std::string> words, const BuildOptions& options) {
    const auto program = find_program(words.front());
    if (!program) throw std::invalid_argument("cannot find a program to run for " + words.front());
    words.front() = *program;
    Words absent;
    for (std::string& word : words) {
        std::error_code ignored;
        if (word == kInputFile) continue;
        if (fs::exists(word, ignored))
            word = fs::absolute(word);
        else if (fs::path(word).has_extension())
            absent.push_back(word);
    }
    Command command{std::move(words), {{"PYTHONDONTWRITEBYTECODE", "1"}}};
    if (setting("CLASSPATH").empty())
        command.environment.emplace_back("CLASSPATH", fs::current_path());
    return {.solution = as_solution(command, options.jobs, options.stop),
            .absent_arguments = absent};
}

}  // namespace ruins::os
