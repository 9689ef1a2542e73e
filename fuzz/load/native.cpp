// Builds C and C++.
#include <fmt/format.h>

#include <sstream>

#include "fuzz/base/text.hpp"
#include "fuzz/load/sanitizers.hpp"
#include "fuzz/load/stack_notes.hpp"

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

/// Some sources give that name a meaning of their own, so as to build anywhere.
bool defines(const std::string& source, std::string_view name) {
    return line_with(source, {fmt::format("long {};", name), fmt::format("using {}", name)})
        .has_value();
}

/// From a rule that `-MMD` wrote: the target, the source, and then the headers.
Words headers_in(const fs::path& rule) {
    std::istringstream words(
        replaced(replaced(read_file(rule, SIZE_MAX), "\\\n", " "), "\\ ", "_"));
    Words headers;
    int count = 0;
    for (std::string word; words >> word;)
        if (++count > 2) headers.push_back(fs::path(word).filename());
    return headers;
}

std::shared_ptr<harness::Subject> sanitized_subject(const Build& build, const std::string& copy,
                                                    Words command, harness::Checks checks) {
    const std::string binary =
        build.directory / fmt::format("sanitized-{}", static_cast<int>(checks));
    std::erase(command, "-static");
    // Hidden, a global called `read` is not taken for the C library's function.
    command = joined(command,
                     {"-w", "-fvisibility=hidden", "-fsanitize=address,undefined", "-o", binary});
    command.emplace_back(checks == harness::Checks::kWithoutFatalOnes ? "-D_GLIBCXX_SANITIZE_VECTOR"
                                                                      : "-D_GLIBCXX_ASSERTIONS");
    if (checks != harness::Checks::kAll) command.emplace_back("-fno-sanitize=return");
    // An unset local variable then holds nonsense, and not the zero that it may get by luck.
    Run run = build.run_tool(joined(command, {"-ftrivial-auto-var-init=pattern"}));
    if (!run.exit.succeeded()) run = build.run_tool(joined(command, {kFewerChecks}));
    if (!run.exit.succeeded())
        throw std::runtime_error(
            line_with(run.errors, {"error"}).value_or(abridged(run.errors, 2)));
    // It goes on after most reports, so one may stand amid the solution's own debug lines.
    Program program =
        build.program(under_sanitizers({.words = {binary}, .keeps_all_errors = true}), copy);
    program.review = [=, review = program.review](Played& ended, const Limits& limits) {
        ended.reports = sanitizer_reports(ended.errors, copy, build.source);
        ended.errors = abridged(ended.errors, 160);
        review(ended, limits);
    };
    return subject_of(program, build.stop);
}

Submission start_native(const Build& build, const std::string& copy, const Words& compiler) {
    const std::string binary = build.directory / "solution";
    const auto find_lines = [=](Played& run) {
        locate(*run.fault, run.errors, binary, build.stop, copy);
    };
    // Without the library, only lines and the names of opened files are lost.
    Command command = preloading("preload.so", {{binary}});
    // The user's flags may ask for that sanitizer, which would refuse to come second.
    command.environment.emplace_back("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0");
    Submission program = submission_of(build.program(command, copy, find_lines), build.stop);
    program.runs_are_cheap = true;
    program.sanitized = std::bind_front(sanitized_subject, build, copy, compiler);
    const auto tokens = tokens_of(build.source);
    for (const auto& [name, stand_in] : kMicrosoftNames)
        if (std::ranges::count(tokens, name) > 0 && !defines(build.source, name))
            program.warnings.push_back({Warning::Kind::kMicrosoftName, std::string(name)});
    for (const std::string& header : headers_in(build.directory / "headers"))
        program.warnings.push_back({Warning::Kind::kSecondFile, header});
    return program;
}

/// Makes any gcc, on any CPU, treat `copy` as gcc 12 on x86-64 does.
Words lenient_flags(const Build& build, const std::string& copy) {
    Words flags{"-fsigned-char", "-D_GLIBCXX_NO_ASSERTIONS"};
    // Old C is an error from gcc 14, and a missing `return` traps from 13. Older ones lack the
    // cure.
    const std::string cure = copy.ends_with(".c") ? "-fpermissive" : "-fno-unreachable-traps";
    if (build.run_tool({build.tool, cure, "-Werror", "-E", "-xc", "/dev/null"}).exit.succeeded())
        flags.push_back(cure);
    return flags;
}

}  // namespace

Compiled compile_native(const Build& build, const std::string& copy, const Words& flags,
                        const Words& standards, const std::string& output) {
    Words common = joined(
        {build.tool, copy, "-pipe", "-lm", "-iquote", fs::absolute(build.file).parent_path()},
        flags);
    if (build.options.flags.empty()) common.emplace_back("-w");
    for (const auto& [name, stand_in] : kMicrosoftNames)
        if (!defines(build.source, name)) common.push_back(fmt::format("-D{}{}", name, stand_in));
    const auto compile = [&](const std::string& standard) {
        const Words command = joined(joined(common, {standard}), build.options.flags);
        return Compiled{command, build.run_tool(joined(command, {"-o", build.directory / output}))};
    };
    if (copy.ends_with(".c")) return compile("-std=gnu17");
    std::vector<Compiled> tries;
    for (const std::string& standard : standards)
        if (tries.emplace_back(compile("-std=gnu++" + standard)).run.exit.succeeded())
            return tries.back();
    // One that got as far as the linker had the right standard.
    const auto linked = std::ranges::find_if(tries, [](const Compiled& one) {
        return line_with(one.run.errors, {"undefined reference"}).has_value();
    });
    return linked == tries.end() ? tries.front() : *linked;
}

Submission build_native(const Build& build) {
    const std::string copy =
        build.save(compiler_for(build.file) == "gcc" ? "solution.c" : "solution.cpp", build.source);
    const Words flags = joined(lenient_flags(build, copy), {"-g1", "-DONLINE_JUDGE", "-MMD", "-MF",
                                                            build.directory / "headers"});
    // A quicker linker would put other things beside its arrays than the judge's does.
    const auto compile = [&](const char* level) {
        return compile_native(build, copy, joined(flags, {level}), {"17", "20", "14"}, "solution");
    };
    // Unoptimised, lines are exact, and a function that lacks its `return` still returns.
    const Compiled plain = compile("-O0");
    if (plain.run.exit.succeeded()) return start_native(build, copy, plain.command);
    // A plain `inline` function or a `static const` member may link only as on the judge.
    const auto complaint = line_with(plain.run.errors, {"undefined reference"});
    const Compiled optimised = complaint ? compile("-O2") : plain;
    if (!optimised.run.exit.succeeded()) return build.refused(optimised.run, copy);
    Submission program = start_native(build, copy, optimised.command);
    program.warnings.push_back({Warning::Kind::kNeedsOptimiser,
                                complaint->substr(complaint->find("undefined reference"))});
    return program;
}

}  // namespace ruins::os
