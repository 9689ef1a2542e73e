// Builds C and C++.
#include <fmt/format.h>

#include "fuzz/load/build.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::os {
namespace {

/// Visual Studio's own names, and what stands in for each.
constexpr auto kMicrosoftNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"scanf_s", "=scanf"},
    {"printf_s", "=printf"},
    {"fopen_s", "(file,name,mode)=(!(*(file)=fopen(name,mode)))"},
    {"freopen_s", "(file,name,mode,stream)=(!(*(file)=freopen(name,mode,stream)))"},
    {"__int64", "=long long"},
});

Stack native_lines(const Played& run, const Build& build, const std::string& binary,
                   const std::string& copy) {
    Words words{find_program("addr2line").value_or(""), "-a", "-i", "-e", binary};
    const std::size_t fixed = words.size();
    std::string errors = run.errors;
    for (const std::string& note : take_lines(errors, kNote))
        if (note.starts_with("at ")) words.push_back("0x" + note.substr(3));
    if (words.front().empty() || words.size() == fixed) return {};
    // Each stack begins with the address 0, which -a prints back.
    return lines_in(stacks_in(build.run_tool(words).output, "0x0000000000000000\n", copy + ':'));
}

Submission start_native(const Build& build, const std::string& copy, const Words& compiler) {
    const std::string binary = build.directory / "solution";
    Command command{{binary}};
    // Without it, only lines and the names of opened files are lost.
    const fs::path ours = fs::path(own_program()).parent_path() / "../lib/ruins";
    if (fs::exists(ours / "preload.so")) {
        const std::string others = setting("LD_LIBRARY_PATH");
        // The library's bare name, as LD_PRELOAD cannot hold a space.
        command.environment = {
            {"LD_LIBRARY_PATH", ours.string() + (others.empty() ? "" : ':' + others)},
            {"LD_PRELOAD", "preload.so"}};
    }
    const auto locate = [=](const Played& run) { return native_lines(run, build, binary, copy); };
    Submission program{.subject = subject_of(build.program(command, copy, locate), build.stop),
                       .runs_are_cheap = true};
    program.sanitized = [=] {
        const Run run = build.run_tool(
            joined(compiler, {"-fsanitize=address,undefined", "-D_GLIBCXX_ASSERTIONS", "-o",
                              binary + "-sanitized"}));
        if (!run.exit.succeeded())
            throw std::runtime_error(run.errors.substr(0, run.errors.find('\n')));
        const Command sanitized{{binary + "-sanitized"},
                                {{"ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"},
                                 {"UBSAN_OPTIONS", "print_stacktrace=1"}}};
        return subject_of(build.program(sanitized, copy), build.stop);
    };
    const auto tokens = tokens_of(build.source);
    for (const auto& [name, stand_in] : kMicrosoftNames)
        if (std::ranges::count(tokens, name) > 0)
            program.warnings.push_back({Warning::Kind::kMicrosoftName, std::string(name)});
    return program;
}

}  // namespace

Compiled compile_native(const Build& build, const std::string& copy, const Words& flags,
                        const Words& standards, const std::string& output) {
    Words common = joined(
        {build.tool, copy, "-w", "-pipe", "-lm", "-iquote", fs::absolute(build.file).parent_path()},
        flags);
    for (const auto& [name, stand_in] : kMicrosoftNames)
        common.push_back(fmt::format("-D{}{}", name, stand_in));
    const auto compile = [&](const std::string& standard) {
        const Words command = joined(common, {standard});
        return Compiled{command, build.run_tool(joined(command, {"-o", build.directory / output}))};
    };
    if (copy.ends_with(".c")) return compile("-std=gnu17");
    std::vector<Compiled> tries;
    for (const std::string& standard : standards)
        if (tries.emplace_back(compile("-std=gnu++" + standard)).run.exit.succeeded())
            return tries.back();
    return tries.front();
}

Submission build_native(const Build& build) {
    const std::string copy =
        build.save(compiler_for(build.file) == "gcc" ? "solution.c" : "solution.cpp", build.source);
    // Unoptimised, lines are exact, and a function that lacks its `return` still returns.
    const Words flags{"-O0", "-g1", "-DONLINE_JUDGE"};
    // A quicker linker would put other things beside its arrays than the judge's does.
    const Compiled compiled = compile_native(build, copy, flags, {"17", "20", "14"}, "solution");
    return compiled.run.exit.succeeded() ? start_native(build, copy, compiled.command)
                                         : build.refused(compiled.run, copy);
}

}  // namespace ruins::os
