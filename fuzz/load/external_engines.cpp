#include "fuzz/load/external_engines.hpp"

#include <fmt/format.h>

#include <sstream>

#include "engine_header_text.hpp"
#include "fuzz/load/build.hpp"
#include "fuzz/load/library.hpp"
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

struct Recipe {
    bool needs_clang;
    Words flags;
};

/// The last two match the presets whose programs load the result.
Recipe recipe_for(std::string_view purpose) {
    if (purpose == "speed") return {false, {"-O3", kThisProcessor, "-Wl,-z,defs"}};
    if (purpose == "counting") return {false, {"-O3", kCommonProcessor, "-Wl,-z,defs"}};
    if (purpose == "fuzzing")
        return {true,
                {"-O1", kThisProcessor, "-gline-tables-only", "-D_GLIBCXX_ASSERTIONS",
                 "-fsanitize=fuzzer-no-link,address,undefined", "-fno-sanitize-recover=all"}};
    if (purpose == "coverage")
        return {true, {"-O1", kThisProcessor, "-fprofile-instr-generate", "-fcoverage-mapping"}};
    throw std::invalid_argument("an engine is compiled for speed, counting, fuzzing or coverage.");
}

bool is_source(const fs::path& file) {
    if (compiler_for(file).starts_with('g')) return true;
    if (!compiler_for(file).empty())
        throw LongError(fmt::format(
            "{0} is neither C nor C++, nor a shared library. For a whole program, use `ruins check "
            "{0}`.\n{1}",
            file.string(), kSignatureToWrite));
    read_file(file, 1);
    return false;
}

/// Returns the library, which is in `directory`.
fs::path compiled(const fs::path& file, const Recipe& recipe, const fs::path& directory,
                  const Stop& stop) {
    const std::string usual(compiler_for(file));
    const bool is_c = usual == "gcc";
    const std::string tool = recipe.needs_clang
                                 ? installed(is_c ? "clang-19" : "clang++-19", "clang-19")
                                 : installed(usual, usual);
    const Build build{file, read_source(file), tool, directory, stop};
    fs::create_directories(directory / "include/ruins");
    fs::create_directory(directory / "source");
    const std::string header = build.save("include/ruins/engine.h", kEngineHeader);
    const std::string copy =
        build.save("source/" + file.stem().string() + (is_c ? ".c" : ".cpp"), build.source);
    // Hidden, a global called `index` or `time` is the engine's own, and not the C library's.
    Words flags = joined({"-shared", "-fPIC", "-fvisibility=hidden", "-fopenmp"}, recipe.flags);
    flags = joined(flags, {"-I", directory / "include", "-include", header});
    flags.push_back(fmt::format("-ffile-prefix-map={}={}", copy, fs::absolute(file).string()));
    const Run run = compile_native(build, copy, flags, {"20", "17", "14"}, "engine.so").run;
    if (run.exit.succeeded()) return directory / "engine.so";
    if (stop.requested()) throw std::runtime_error("interrupted");
    constexpr std::size_t kMostShown = 3000;
    throw LongError(fmt::format("{} does not compile:\n{}\n{}", file.string(),
                                build.refused(run, copy).compile_error->substr(0, kMostShown),
                                kSignatureToWrite));
}

/// One that we compile has no name on the disk, so that not even a kill leaves it behind.
std::shared_ptr<LibraryFile> library_of(const fs::path& file, const Recipe& recipe,
                                        const Stop& stop) {
    if (!is_source(file))
        return std::make_shared<LibraryFile>(LibraryFile{file, fs::absolute(file)});
    const WatchedDirectory directory(stop);
    Descriptor open = open_to_read(compiled(file, recipe, directory.path(), stop));
    return std::make_shared<LibraryFile>(
        LibraryFile{file, path_of(open), Linking::kWithOurs, "", std::move(open)});
}

harness::Subjects subjects_of(const fs::path& file, const Stop& stop) {
    const auto library = library_of(file, recipe_for("speed"), stop);
    const harness::LibraryFunctions functions = functions_in(*library, stop);
    harness::Subjects subjects;
    for (const harness::Entry entry : functions.entries())
        subjects.push_back(in_own_processes(library, entry, functions.traits_of(entry), stop));
    return subjects;
}

std::shared_ptr<LibraryFile> sanitized_library_of(const fs::path& file, const Stop& stop) {
    // Below -O2, a plain `inline` function may fail to link.
    const Words flags{"-O2",
                      kThisProcessor,
                      "-Wl,-z,defs",
                      "-g1",
                      "-D_GLIBCXX_ASSERTIONS",
                      "-fsanitize=address,undefined",
                      "-fno-sanitize-recover=all"};
    try {
        return library_of(file, {false, flags}, stop);
    } catch (const LongError&) {
        return library_of(file, {false, joined(flags, {kFewerChecks})}, stop);
    }
}

std::string output_of(const std::string& tool, std::string_view package, const Words& arguments,
                      const Stop& stop) {
    const Command command = in_utf8({joined({installed(tool, package)}, arguments)});
    return Process(command, stop).run("", {Seconds(30)}).output;
}

/// It is not loaded to find out, as it may be built for another program, or crash.
bool is_engine_library(const fs::path& file, const Stop& stop) {
    if (!fs::is_regular_file(file)) return false;
    const std::string facts =
        output_of("readelf", "binutils", {"-Wl", "--dyn-syms", fs::absolute(file)}, stop);
    const auto has = [&](std::string_view text) { return facts.find(text) != std::string::npos; };
    return has(" ruins_play\n") && !has("UND ruins_play\n") && !has(" INTERP ");
}

}  // namespace

harness::Subjects with_external_engines(harness::Subjects engines,
                                        const std::vector<std::string>& files, const Stop& stop) {
    for (const fs::path file : files) {
        if (std::ranges::any_of(engines, [&](auto& one) { return one->id.name == file.stem(); }))
            throw std::invalid_argument(
                fmt::format("there is an engine called '{}' already. Rename {}.",
                            file.stem().string(), file.string()));
        std::ranges::move(subjects_of(file, stop), std::back_inserter(engines));
    }
    add_acknowledged(engines, [&](const fs::path& file) { return subjects_of(file, stop); });
    return engines;
}

harness::Subjects sanitized_builds_of(const harness::Subjects& engines, const Stop& stop) {
    harness::Subjects sanitized;
    std::shared_ptr<LibraryFile> library;
    for (const auto& engine : engines) {
        const fs::path file = engine->id.file;
        if (file.empty() || !is_source(file)) continue;
        if (!library || library->file != file) {
            library = sanitized_library_of(file, stop);
            const std::string runtime =
                output_of("gcc", "gcc", {"-print-file-name=libasan.so"}, stop);
            library->sanitizer_runtime = runtime.substr(0, runtime.find('\n'));
        }
        sanitized.push_back(in_own_processes(library, harness::entry_named(engine->id.function),
                                             engine->traits, stop));
    }
    return sanitized;
}

void add_acknowledged(const harness::Subjects& engines,
                      const std::function<harness::Subjects(const fs::path&)>& load) {
    for (const fs::path file : engine_files_in_environment("RUINS_ACKNOWLEDGED")) {
        harness::Subjects functions;
        for (const auto& engine : engines) {
            if (engine->id.name != file.parent_path().filename()) continue;
            if (functions.empty()) functions = load(file);
            // The last is ruins_play, which stands in for a function that came later.
            engine->acknowledged.push_back(*std::find_if(
                functions.begin(), functions.end() - 1,
                [&](const auto& old) { return old->id.function == engine->id.function; }));
        }
    }
}

void compile_engine(const fs::path& file, std::string_view purpose, const fs::path& output,
                    const Stop& stop) {
    const Recipe recipe = recipe_for(purpose);
    const bool is_built = is_source(file);
    if (fs::exists(output) && (!is_engine_library(output, stop) ||
                               (fs::equivalent(file, output) && !fs::is_symlink(output))))
        throw std::invalid_argument(
            output.string() +
            " exists already, and is no earlier build of an engine. Write elsewhere.");
    // Sanitized code loads only into a sanitized program.
    const auto plain = library_of(file, recipe.needs_clang ? recipe_for("speed") : recipe, stop);
    functions_in(*plain, stop);
    if (is_built) {
        const auto library = recipe.needs_clang ? library_of(file, recipe, stop) : plain;
        replace_file(output, read_file(library->path, SIZE_MAX));
        return;
    }
    const fs::path library = fs::canonical(file);
    fs::remove(output);
    fs::create_symlink(library, output);
}

std::vector<std::string> engine_files_in_environment(const char* variable) {
    std::vector<std::string> files;
    std::istringstream lines(setting(variable));
    for (std::string file; std::getline(lines, file);)
        if (!file.empty()) files.push_back(file);
    return files;
}

const harness::InstructionSet& instruction_set_named(const std::string& name) {
    if (name.empty()) return detail::best_instruction_set();
    return find_named(std::span(detail::runnable_instruction_sets()), name, "target");
}

const harness::InstructionSet& chosen_instruction_set() {
    return instruction_set_named(setting("RUINS_TARGET"));
}

}  // namespace ruins::os
