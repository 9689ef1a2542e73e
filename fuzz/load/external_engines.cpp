#include "fuzz/load/external_engines.hpp"

#include <fmt/ranges.h>

#include <map>
#include <sstream>

#include "fuzz/base/text.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/terminal.hpp"

namespace ruins::os {
namespace {

harness::Subjects subjects_of(const EngineSource& source, const Stop& stop) {
    const auto library = library_of(source, "speed", stop);
    const harness::LibraryFunctions functions = functions_in(*library, stop);
    harness::Subjects subjects;
    for (const harness::Entry entry : functions.entries())
        subjects.push_back(in_own_processes(library, entry, functions.traits_of(entry), stop));
    return subjects;
}

/// A symbol table lists each source file, and then its private symbols. With gcc's ASan, one of
/// those starts the runtime. The compiler's own start-up files are not in the repository.
Words sources_without_asan(const LibraryFile& library, const Stop& stop) {
    if (!fs::exists(library.source.path / ".git")) return {};
    const char* const listing = R"(readelf -Ws "$0" | grep -E ' (FILE |_sub_I_00099)')";
    std::istringstream symbols(output_of("sh", "dash", {"-c", listing, library.path}, stop));
    Words sources;
    for (std::string line; std::getline(symbols, line);)
        if (line.find(" FILE ") != std::string::npos)
            sources.push_back(line.substr(line.rfind(' ') + 1));
        else if (!sources.empty())
            sources.back().clear();
    std::erase_if(sources, [&](const std::string& name) {
        const Words search{"-C", library.source.path, "ls-files", "-co", ":(glob)**/" + name};
        return compiler_for(name).empty() || output_of("git", "git", search, stop).empty();
    });
    return sources;
}

/// Null if the engine cannot be built with them.
std::shared_ptr<LibraryFile> sanitized_library_of(const EngineSource& source, const Stop& stop) {
    if (!can_be_built(source)) return nullptr;
    auto library = library_of(source, "sanitizing", stop);
    // A project may name clang as its compiler, whose code does not suit gcc's runtime.
    const std::string code = read_file(library->path, SIZE_MAX);
    if (!line_with(code, {"__asan_init"}) || line_with(code, {"asan.module_ctor"})) {
        note(
            "ruins: note: $CC and $CXX did not compile this engine, so it gets no "
            "sanitizers.");
        return nullptr;
    }
    if (const Words plain = sources_without_asan(*library, stop); !plain.empty())
        note(fmt::format(
            "ruins: note: $CC and $CXX did not compile these, so they get no sanitizers: {}",
            fmt::join(plain, ", ")));
    const std::string runtime = output_of("gcc", "gcc", {"-print-file-name=libasan.so"}, stop);
    library->sanitizer_runtime = runtime.substr(0, runtime.find('\n'));
    return library;
}

}  // namespace

harness::Subjects with_external_engines(harness::Subjects engines,
                                        const std::vector<EngineSource>& sources,
                                        const Stop& stop) {
    for (const EngineSource& source : sources) {
        if (std::ranges::any_of(engines, [&](auto& one) { return one->id.name == source.name; }))
            throw std::invalid_argument(
                fmt::format("there is an engine called '{}' already. Rename {}.", source.name,
                            source.path.string()));
        std::ranges::move(subjects_of(source, stop), std::back_inserter(engines));
    }
    add_acknowledged(engines, [&](const fs::path& file) { return subjects_of({file}, stop); });
    return engines;
}

harness::Subjects sanitized_builds_of(const harness::Subjects& engines, const Stop& stop) {
    harness::Subjects sanitized;
    std::map<std::string, std::shared_ptr<LibraryFile>> libraries;
    for (const auto& engine : engines) {
        const harness::Subject::Identity& id = engine->id;
        if (id.file.empty()) continue;
        if (!libraries.contains(id.name))
            libraries[id.name] = sanitized_library_of({id.file, id.build, id.name}, stop);
        if (const auto library = libraries[id.name])
            sanitized.push_back(
                in_own_processes(library, harness::entry_named(id.function), engine->traits, stop));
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
