#include "fuzz/load/engine_builds.hpp"

#include <fmt/format.h>
#include <link.h>

#include "engine_header_text.hpp"
#include "fuzz/base/text.hpp"
#include "fuzz/load/build_command.hpp"
#include "fuzz/load/sanitizers.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::os {
namespace {

#ifdef __x86_64__
constexpr const char* kThisProcessor = "-march=native";
/// The same code on every machine, and none that Valgrind cannot run.
constexpr const char* kCommonProcessor = "-march=haswell";
#else
constexpr const char* kThisProcessor = "-mcpu=native";
constexpr const char* kCommonProcessor = "-mcpu=generic";
#endif

Toolchain toolchain_for(std::string_view purpose) {
    if (purpose == "speed") return {Toolchain::kUsers, {"-O3", kThisProcessor, "-g1"}};
    if (purpose == "counting") return {Toolchain::kUsers, {"-O3", kCommonProcessor}};
    const Words checked{kThisProcessor, "-g1", "-D_GLIBCXX_ASSERTIONS",
                        "-fsanitize=address,undefined", "-fno-sanitize-recover=all"};
    // Below -O2, a plain `inline` function may fail to link.
    if (purpose == "sanitizing") return {Toolchain::kGcc, joined(checked, {"-O2"})};
    // Tracing comparisons would take half of the time, and our mutator has no use for them.
    if (purpose == "fuzzing")
        return {Toolchain::kClang, joined(checked, {"-O2", "-fsanitize=fuzzer-no-link",
                                                    "-fno-sanitize-coverage=trace-cmp"})};
    if (purpose == "coverage")
        return {Toolchain::kClang,
                {"-O1", kThisProcessor, "-fprofile-instr-generate", "-fcoverage-mapping"}};
    throw std::invalid_argument(
        "an engine is compiled for speed, counting, sanitizing, fuzzing or coverage.");
}

std::string clang_program(bool for_c) {
    return installed(llvm_tool(for_c ? "clang" : "clang++"), "clang libclang-rt-dev llvm");
}

/// Leaves engine.so in `directory`.
void compile_source(const fs::path& file, const Toolchain& toolchain, const fs::path& directory,
                    const Stop& stop) {
    const std::string usual(compiler_for(file));
    const bool is_c = usual == "gcc";
    const bool needs_clang = toolchain.compiler == Toolchain::kClang;
    const Build build{file, read_source(file),
                      needs_clang ? clang_program(is_c) : installed(usual, usual), directory, stop};
    fs::create_directory(directory / "source");
    const std::string copy =
        build.save("source/" + file.stem().string() + (is_c ? ".c" : ".cpp"), build.source);
    // Hidden, a global called `index` or `time` is the engine's own, and not the C library's.
    Words flags = joined({"-shared", "-fPIC", "-fvisibility=hidden", "-fopenmp"}, toolchain.flags);
    flags = joined(flags, {"-I", directory / "include", "-include", "ruins/engine.h"});
    // That header comes first, and so settles what the C library declares before the source can
    // ask.
    if (is_c && line_with(build.source, {"_GNU_SOURCE", "_XOPEN_SOURCE"}))
        flags.emplace_back("-D_GNU_SOURCE=");
    flags.push_back(fmt::format("-ffile-prefix-map={}={}", copy, fs::absolute(file).string()));
    if (!needs_clang) flags.emplace_back("-Wl,-z,defs");
    const auto compile = [&](const Words& all) {
        return compile_native(build, copy, all, {"20", "17", "14"}, "engine.so").run;
    };
    Run run = compile(flags);
    if (!run.exit.succeeded() && toolchain.compiler == Toolchain::kGcc)
        run = compile(joined(flags, {kFewerChecks}));
    if (run.exit.succeeded()) return;
    if (stop.requested()) throw std::runtime_error("interrupted");
    constexpr std::size_t kMostShown = 3000;
    throw LongError(fmt::format("{} does not compile:\n{}\n{}", file.string(),
                                build.refused(run, copy).compile_error->substr(0, kMostShown),
                                kSignatureToWrite));
}

/// It has no name on the disk, so that not even a kill leaves it behind.
Descriptor built(const EngineSource& source, const Toolchain& toolchain, const Stop& stop) {
    const WatchedDirectory scratch(stop);
    fs::create_directories(scratch.path() / "include/ruins");
    write_new_file(scratch.path() / "include/ruins/engine.h", kEngineHeader);
    if (source.build.empty())
        compile_source(source.path, toolchain, scratch.path(), stop);
    else
        run_build_command(source, toolchain, scratch.path(), stop);
    return open_to_read(scratch.path() / "engine.so");
}

/// It is not loaded to find out, as it may be built for another program, or crash.
bool is_engine_library(const fs::path& file, const Stop& stop) {
    if (!fs::is_regular_file(file)) return false;
    const std::string facts =
        output_of("readelf", "binutils", {"-Wl", "--dyn-syms", fs::absolute(file)}, stop);
    const auto has = [&](std::string_view text) { return facts.find(text) != std::string::npos; };
    return has(" ruins_play\n") && !has("UND ruins_play\n") && !has(" INTERP ");
}

/// The fuzz library needs those that this program does. By their paths, they need no -dev package.
Words our_shared_libraries() {
    Words paths;
    const auto add = [](dl_phdr_info* library, std::size_t, void* list) {
        const fs::path path = library->dlpi_name;
        if (line_with(path.filename().string(), {"libfmt", "libhwy", "libicu"}))
            for (const std::string& word :
                 {path.string(), "-Wl,-rpath," + path.parent_path().string()})
                static_cast<Words*>(list)->push_back(word);
        return 0;
    };
    ::dl_iterate_phdr(add, &paths);
    return paths;
}

}  // namespace

bool can_be_built(const EngineSource& source) {
    if (!source.build.empty() || compiler_for(source.path).starts_with('g')) return true;
    if (!compiler_for(source.path).empty())
        throw LongError(fmt::format(
            "{0} is neither C nor C++, nor a shared library. For a whole program, use `ruins check "
            "{0}`.\n{1}",
            source.path.string(), kSignatureToWrite));
    read_file(source.path, 1);
    return false;
}

std::shared_ptr<LibraryFile> library_of(const EngineSource& source, std::string_view purpose,
                                        const Stop& stop) {
    const Toolchain toolchain = toolchain_for(purpose);
    auto library = std::make_shared<LibraryFile>(LibraryFile{source, fs::absolute(source.path)});
    // A library looks for others from where it really lies: $ORIGIN follows no link.
    if (!can_be_built(source)) return library->path = fs::weakly_canonical(library->path), library;
    if (source.build.empty()) library->linking = Linking::kWithOurs;
    const fs::path builds = source.build.empty() ? "" : setting("RUINS_BUILDS");
    const fs::path kept = builds / purpose / (source.name + ".so");
    const bool is_kept = !builds.empty() && fs::exists(kept);
    library->kept_open = is_kept ? open_to_read(kept) : built(source, toolchain, stop);
    library->path = path_of(library->kept_open);
    if (!builds.empty() && !is_kept) {
        prepare_directory(kept.parent_path());
        replace_file(kept, read_file(library->path, SIZE_MAX));
    }
    return library;
}

void compile_engine(const EngineSource& source, std::string_view purpose, const fs::path& output,
                    const Stop& stop) {
    const bool is_plain = toolchain_for(purpose).compiler == Toolchain::kUsers;
    const bool is_built = can_be_built(source);
    if (fs::exists(output) && (!is_engine_library(output, stop) ||
                               (fs::equivalent(source.path, output) && !fs::is_symlink(output))))
        throw std::invalid_argument(
            output.string() +
            " exists already, and is no earlier build of an engine. Write elsewhere.");
    // Instrumented code loads only into an instrumented program.
    const auto plain = library_of(source, is_plain ? purpose : "speed", stop);
    functions_in(*plain, stop);
    if (is_built) {
        const auto library = is_plain ? plain : library_of(source, purpose, stop);
        replace_file(output, read_file(library->path, SIZE_MAX));
        return;
    }
    const fs::path library = fs::canonical(source.path);
    fs::remove(output);
    fs::create_symlink(library, output);
}

std::string clang_name() {
    // The presets' comes first, as an engine must suit the fuzzers that a checkout has built.
    constexpr int kNewest = 40;
    constexpr int kOldest = 14;
    Words names{"clang-19", "clang"};
    for (int version = kNewest; version >= kOldest; --version)
        names.push_back(fmt::format("clang-{}", version));
    const auto found = std::ranges::find_if(names, [](auto& name) { return !!find_program(name); });
    return found == names.end() ? "" : *found;
}

std::string llvm_tool(const std::string& tool) {
    const std::string clang = clang_name();
    return tool + clang.substr(std::min(clang.find('-'), clang.size()));
}

fs::path link_engine_fuzzer(const fs::path& directory, const Stop& stop) {
    if (fs::exists(setting("RUINS_FUZZER"))) return setting("RUINS_FUZZER");
    fs::path program = fs::absolute(directory) / kEngineFuzzer;
    const Words words{clang_program(false),
                      "-fsanitize=fuzzer,address,undefined",
                      "-Wl,--whole-archive",
                      installed_file("libruins_fuzz_engine.a"),
                      "-Wl,--no-whole-archive",
                      "-o",
                      program};
    const Run run =
        Process({joined(words, our_shared_libraries())}, stop).run("", {std::chrono::minutes(2)});
    if (run.exit.succeeded()) return program;
    throw LongError(
        fmt::format("{} could not link the fuzzer. On Debian, its runtime is in the package "
                    "libclang-rt{}-dev.\n{}",
                    clang_name(), llvm_tool(""), abridged(run.errors)));
}

std::string output_of(const std::string& tool, std::string_view package, const Words& arguments,
                      const Stop& stop) {
    const Command command = in_utf8({joined({installed(tool, package)}, arguments)});
    return Process(command, stop).run("", {Seconds(30)}).output;
}

}  // namespace ruins::os
