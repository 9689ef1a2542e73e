// Builds C and C++.
#include <fmt/format.h>

#include <array>

#include "fuzz/linux/build_cache.hpp"
#include "fuzz/linux/environment.hpp"
#include "fuzz/linux/source.hpp"

namespace ruins::os {
namespace {

using judge::line_with;

/// Preloaded, so that its names meet none of the solution's. It notes the files that are opened for
/// reading, and the stack on a crash or on SIGQUIT.
constexpr const char* kWitness = R"c(
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

#define NOTE(format, value) do { \
    char text[600]; \
    write(2, text, snprintf(text, sizeof text, "\036" format "\n", value)); \
} while (0)

#define WATCH(name, parameters, ...) FILE* name parameters { \
    if (path && *mode == 'r') NOTE("open %.500s", path); \
    return ((FILE* (*) parameters) dlsym(RTLD_NEXT, #name))(__VA_ARGS__); \
}
WATCH(fopen, (const char* path, const char* mode), path, mode)
WATCH(fopen64, (const char* path, const char* mode), path, mode)
WATCH(freopen, (const char* path, const char* mode, FILE* file), path, mode, file)
WATCH(freopen64, (const char* path, const char* mode, FILE* file), path, mode, file)

static _Unwind_Reason_Code note_frame(struct _Unwind_Context* frame, void* left) {
    int exact = 0;
    unsigned long address = _Unwind_GetIPInfo(frame, &exact) - _r_debug.r_map->l_addr;
    if (address < 1 << 30) NOTE("at %lx", address - !exact);
    return --*(int*)left ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void note_stack(int number) {
    int left = 40;
    NOTE("at %s", "0");
    _Unwind_Backtrace(note_frame, &left);
    if (number == SIGQUIT) return;
    signal(number, SIG_DFL);
    raise(number);
}

__attribute__((constructor)) static void begin(void) {
    static char room[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, 0);
    struct sigaction action = {.sa_handler = note_stack, .sa_flags = SA_ONSTACK | SA_RESTART};
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGQUIT};
    for (int i = 0; i < sizeof numbers / sizeof *numbers; ++i) sigaction(numbers[i], &action, 0);
}
)c";

/// Visual Studio's own names, and what stands in for each.
constexpr auto kMicrosoftNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"scanf_s", "=scanf"},
    {"printf_s", "=printf"},
    {"fopen_s", "(file,name,mode)=(!(*(file)=fopen(name,mode)))"},
    {"freopen_s", "(file,name,mode,stream)=(!(*(file)=freopen(name,mode,stream)))"},
    {"__int64", "=long long"},
});

std::optional<int> line_of(const Run& run, const Build& build, const std::string& binary,
                           const std::string& copy) {
    Words words{find_program("addr2line").value_or(""), "-a", "-i", "-e", binary};
    const std::size_t fixed = words.size();
    std::string errors = run.errors;
    for (const std::string& note : take_notes(errors))
        if (note.starts_with("at ")) words.push_back("0x" + note.substr(3));
    if (words.front().empty() || words.size() == fixed) return std::nullopt;
    // Each stack begins with the address 0, which -a prints back.
    return line_in(stacks_in(build.run_tool(words).output, "0x0000000000000000\n", copy + ':'));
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

/// An index just past the solution's last array finds zeros in an ordinary build. So it must here,
/// and not the C++ library's own variables.
constexpr const char* kPadding = ".bss\n.zero 4096\n.section .note.GNU-stack, \"\"\n";

/// Gold takes a third of the time, and a hundred runs need not each load the C++ library. Not every
/// system has both, and the usual linker's errors are the ones that people know.
Run link(const Build& build, const std::string& object) {
    const Words usual{build.tool, object, "-lm", "-o", build.directory / "solution"};
    const Run quick =
        build.run_tool(joined(usual, {build.save("padding.s", kPadding), "-fuse-ld=gold",
                                      "-static-libstdc++", "-static-libgcc"}));
    return quick.exit.succeeded() ? quick : build.run_tool(usual);
}

Submission start_native(const Build& build, const std::string& copy, const Words& compiler) {
    const std::string binary = build.directory / "solution";
    const bool has_witness = compile_or_fetch(
        build, kWitness, {"-w", "-shared", "-fPIC", "-static-libgcc", "-Wl,--as-needed", "-ldl"},
        "witness.so");
    // The library's bare name, as LD_PRELOAD cannot hold a space. Without it only the line is lost.
    Command command{{binary}};
    std::string libraries = build.directory;
    if (const std::string more = setting("LD_LIBRARY_PATH"); !more.empty()) libraries += ':' + more;
    if (has_witness)
        command.environment = {{"LD_LIBRARY_PATH", libraries}, {"LD_PRELOAD", "witness.so"}};
    const auto review = [=](Run& run, const Limits& limits) {
        if (limits.locate) run.line = line_of(run, build, binary, copy);
    };
    Submission program{.solution = build.start(command, copy, review), .starts_quickly = true};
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
    const std::string object = build.directory / "solution.o";
    const Compiled compiled = compile_native(build, copy, flags, standard, {"-c", "-o", object});
    const Run last = compiled.run.exit.succeeded() ? link(build, object) : compiled.run;
    return last.exit.succeeded() ? start_native(build, copy, compiled.command)
                                 : build.refused(last, copy);
}

}  // namespace

Compiled compile_native(const Build& build, const std::string& copy, const Words& flags,
                        const std::string& cpp_standard, const Words& output) {
    Words common = joined(
        {build.tool, copy, "-w", "-pipe", "-lm", "-iquote", fs::absolute(build.file).parent_path()},
        flags);
    for (const auto& [name, stand_in] : kMicrosoftNames)
        common.push_back(fmt::format("-D{}{}", name, stand_in));
    const auto compile = [&](const std::string& standard) {
        const Words command = joined(common, {standard});
        return Compiled{command, build.run_tool(joined(command, output))};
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
