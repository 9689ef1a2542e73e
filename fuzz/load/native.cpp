// Builds C and C++.
#include <fmt/format.h>

#include <array>

#include "fuzz/load/build_cache.hpp"
#include "fuzz/load/reused_process.hpp"
#include "fuzz/load/source.hpp"
#include "fuzz/os/environment.hpp"
#include "preload_text.hpp"

namespace ruins::os {
namespace {

using check::line_with;

/// Visual Studio's own names, and what stands in for each.
constexpr auto kMicrosoftNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"scanf_s", "=scanf"},
    {"printf_s", "=printf"},
    {"fopen_s", "(file,name,mode)=(!(*(file)=fopen(name,mode)))"},
    {"freopen_s", "(file,name,mode,stream)=(!(*(file)=freopen(name,mode,stream)))"},
    {"__int64", "=long long"},
});

Stack lines_of(const Run& run, const Build& build, const std::string& binary,
               const std::string& copy) {
    Words words{find_program("addr2line").value_or(""), "-a", "-i", "-e", binary};
    const std::size_t fixed = words.size();
    std::string errors = run.errors;
    for (const std::string& note : take_notes(errors))
        if (note.starts_with("at ")) words.push_back("0x" + note.substr(3));
    if (words.front().empty() || words.size() == fixed) return {};
    // Each stack begins with the address 0, which -a prints back.
    return lines_in(stacks_in(build.run_tool(words).output, "0x0000000000000000\n", copy + ':'));
}

/// The other standard of C++ that might accept what C++17 refused with `errors`.
Words other_standards(const std::string& errors) {
    Words standards;
    const std::string first = line_with(errors, {"error: "}).value_or("");
    const bool is_plain_slip =
        line_with(first, {"expected ", "not declared", "not name a type", "stray ", "No such file",
                          "missing terminating", "ld returned"}) &&
        !line_with(errors, {"++20",      "++2a",      "concept",  "requires", "consteval",
                            "constinit", "<=>",       "ranges",   "views",    "span",
                            "ssize",     "erase",     "popcount", "countl_",  "countr_",
                            "_bit",      "bit_",      "cmp_",     "midpoint", "lerp",
                            "to_array",  "_ordering", "shift_",   "rotl",     "rotr"});
    // A name that is free in one standard is taken in the next.
    const bool is_clash = line_with(errors, {"ambiguous", "redeclared", "C++17"}).has_value();
    if (is_clash) standards.emplace_back("-std=gnu++14");
    if (!is_plain_slip) standards.emplace_back("-std=gnu++20");
    return standards;
}

Submission start_native(const Build& build, const std::string& copy, const Words& compiler) {
    const std::string binary = build.directory / "solution";
    // Without it, only lines and the sharing of starts are lost.
    const bool has_preload = compile_or_fetch(
        build, kPreload, {"-w", "-shared", "-fPIC", "-static-libgcc", "-Wl,--as-needed", "-ldl"},
        "preload.so");
    Command command{{binary}};
    std::string libraries = build.directory;
    if (const std::string more = setting("LD_LIBRARY_PATH"); !more.empty()) libraries += ':' + more;
    // The library's bare name, as LD_PRELOAD cannot hold a space.
    if (has_preload)
        command.environment = {{"LD_LIBRARY_PATH", libraries}, {"LD_PRELOAD", "preload.so"}};
    const auto review = [=](Run& run, const Limits& limits) {
        if (limits.locate) run.lines = lines_of(run, build, binary, copy);
    };
    Submission program{.solution = build.start(command, copy, review), .starts_quickly = true};
    // Each life has other addresses, and so other values in some variables that are never set.
    if (has_preload)
        program.solution =
            with_hosts(build, {.command = command, .most_hosts = 32, .games_in_a_life = 12},
                       std::move(program.solution));
    program.sanitized = [=] {
        const Run run = build.run_tool(
            joined(compiler, {"-fsanitize=address,undefined", "-D_GLIBCXX_ASSERTIONS", "-o",
                              binary + "-sanitized"}));
        if (!run.exit.succeeded())
            throw std::runtime_error(run.errors.substr(0, run.errors.find('\n')));
        return build.start({{binary + "-sanitized"},
                            {{"ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"},
                             {"UBSAN_OPTIONS", "print_stacktrace=1"}}},
                           copy);
    };
    const auto tokens = tokens_of(build.source);
    for (const auto& [name, stand_in] : kMicrosoftNames)
        if (std::ranges::count(tokens, name) > 0)
            program.warnings.push_back({Warning::Kind::kMicrosoftName, std::string(name)});
    return program;
}

Submission build_native(const Build& build, const std::string& copy_name) {
    const std::string copy = build.save(copy_name, build.source);
    // Unoptimised, lines are exact, and a function that lacks its `return` still returns.
    Words flags{"-O0", "-g1", "-DONLINE_JUDGE"};
    const std::string standard = "-std=gnu++17";
    if (copy.ends_with(".cpp"))
        flags = joined(flags, precompiled_headers(build, joined(flags, {standard})));
    // A quicker linker would put other things beside its arrays than the judge's does.
    const Compiled compiled = compile_native(build, copy, flags, standard, "solution");
    return compiled.run.exit.succeeded() ? start_native(build, copy, compiled.command)
                                         : build.refused(compiled.run, copy);
}

}  // namespace

Compiled compile_native(const Build& build, const std::string& copy, const Words& flags,
                        const std::string& cpp_standard, const std::string& output) {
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
    Compiled first = compile(cpp_standard);
    if (first.run.exit.succeeded()) return first;
    for (const std::string& standard : other_standards(first.run.errors)) {
        if (standard == cpp_standard) continue;
        if (Compiled again = compile(standard); again.run.exit.succeeded()) return again;
    }
    return first;
}

Submission build_c(const Build& build) { return build_native(build, "solution.c"); }

Submission build_cpp(const Build& build) { return build_native(build, "solution.cpp"); }

}  // namespace ruins::os
