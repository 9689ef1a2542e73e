// Builds Java.
#include <fmt/format.h>

#include <set>

#include "fuzz/load/reused_process.hpp"
#include "fuzz/load/source.hpp"
#include "host_text.hpp"

namespace ruins::os {
namespace {

constexpr const char* kCopy = "ruins-solution.java";

/// The files beside the solution whose classes it names, and those that they name in turn.
std::set<fs::path> named_neighbours(const Build& build) {
    std::set<fs::path> files;
    const fs::path own = fs::absolute(build.file);
    for (Words sources{build.source}; !sources.empty();) {
        const std::string source = std::move(sources.back());
        sources.pop_back();
        for (const std::string_view token : tokens_of(source)) {
            const fs::path file = own.parent_path() / fmt::format("{}.java", token);
            std::error_code ignored;
            if (file != own && token != "Main" && fs::is_regular_file(file, ignored) &&
                files.insert(file).second)
                sources.push_back(read_source(file));
        }
    }
    return files;
}

Stack lines_of(const Run& run) {
    const std::string mark = fmt::format("({}:", kCopy);
    Stack sampled = lines_in(stacks_in(run.output, "Full thread dump", mark));
    const auto traces = stacks_in(run.errors, "Exception in thread", mark);
    return !sampled.empty() || traces.empty() ? sampled : traces.back();
}

std::vector<Warning> warnings_about(const JavaProgram& java) {
    std::vector<Warning> warnings;
    if (!java.package.empty()) warnings.push_back({Warning::Kind::kJavaPackage, java.package});
    if (java.main_class != "Main")
        warnings.push_back({Warning::Kind::kJavaClass, java.main_class});
    else if (!java.public_class.empty() && java.public_class != "Main")
        warnings.push_back({Warning::Kind::kJavaClass, java.public_class});
    return warnings;
}

Words launcher(const Build& build) {
    // The runtime beside the compiler is sure to understand its classes.
    const std::string beside = fs::canonical(build.tool).replace_filename("java");
    const auto runtime = find_program(fs::exists(beside) ? beside : "java");
    // A small young generation leaves the whole limit to one array, and keeps garbage from
    // counting.
    return {runtime.value_or(beside),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xmn8m",
            "-Xms24m",
            "-Xss64m",
            "-cp",
            build.directory};
}

}  // namespace

JavaProgram prepare_java(const std::string& source) {
    const std::vector<std::string_view> tokens = tokens_of(source);
    JavaProgram program{source};
    std::string_view type;
    bool public_type_is_next = false;
    std::vector<std::string_view> with_main;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string_view token = tokens[i];
        depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
        if (depth == 1 && token == "void" && tokens[i + 1] == "main") with_main.push_back(type);
        if (depth != 0) continue;
        if (token == "public") {
            program.source.replace(token.data() - source.data(), token.size(), token.size(), ' ');
            public_type_is_next = true;
        } else if (token == "class" || token == "enum" || token == "interface" ||
                   token == "record") {
            type = tokens[i + 1];
            if (std::exchange(public_type_is_next, false)) program.public_class = type;
        } else if (token == "package") {
            while (++i < tokens.size() && tokens[i] != ";") program.package += tokens[i];
        }
    }
    const auto claim = [&](std::string_view name) {
        return std::pair(name == "Main", name == program.public_class);
    };
    program.main_class = with_main.empty() ? "Main" : std::ranges::max(with_main, {}, claim);
    return program;
}

Submission build_java(const Build& build) {
    const JavaProgram java = prepare_java(build.source);
    const std::string copy = build.save(kCopy, java.source);
    // Joining strings the old way spares each run the start of java.lang.invoke.
    Words compiler{build.tool,
                   "-J-XX:TieredStopAtLevel=1",
                   "-J-XX:+UseSerialGC",
                   "-J-XX:-UsePerfData",
                   "-J-Xshare:auto",
                   "-XDstringConcat=inline",
                   "-proc:none",
                   "-encoding",
                   "UTF-8",
                   "-nowarn",
                   "-d",
                   build.directory,
                   copy,
                   build.save("ruins-host.java", kHostSource)};
    std::vector<Warning> warnings = warnings_about(java);
    // Alone at first, as on the judge: a Queue.java beside it would hide the library's.
    if (const Run alone = build.run_tool(compiler); !alone.exit.succeeded()) {
        const auto neighbours = named_neighbours(build);
        for (const fs::path& file : neighbours) {
            compiler.push_back(build.save(file.filename(), read_source(file)));
            warnings.push_back({Warning::Kind::kSecondFile, file.filename()});
        }
        if (neighbours.empty() || !build.run_tool(compiler).exit.succeeded())
            return build.refused(alone, copy);
    }
    const auto review = [](Run& run, const Limits& limits) {
        if (limits.locate) run.lines = lines_of(run);
    };
    const std::string main = (java.package.empty() ? "" : java.package + '.') + java.main_class;
    const std::string heap = fmt::format("-Xmx{}m", (build.options.memory >> 20) + 16);
    const Words jvm = launcher(build);
    auto apart = build.start({joined(jvm, {heap, main})}, kCopy, review);
    // One host serves all jobs, as each would have to warm up.
    const Words host =
        joined(jvm, {"-Xmx48m", "-XX:+ExitOnOutOfMemoryError", "ruins.resident.Host", main});
    const Hosting hosting{.command = {host}, .most_hosts = 1, .games_in_a_life = 2000};
    return {.solution = with_hosts(build, hosting, std::move(apart)), .warnings = warnings};
}

}  // namespace ruins::os
