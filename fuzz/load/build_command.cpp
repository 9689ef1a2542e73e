#include "fuzz/load/build_command.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/text.hpp"
#include "fuzz/load/build.hpp"
#include "fuzz/load/engine_builds.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::os {
namespace {

/// Makes $COPY a clone with the working tree's files, less those that git ignores. The tracked ones
/// get a new date, so that no object file looks up to date. A hook's variables would turn these
/// commands on the user's own index.
constexpr const char* kEnterCopy = R"(
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    pack() { git ls-files -z "$@" | tar -c --ignore-failed-read --exclude=.git --null -T -; }
    git clone --quiet --shared --no-checkout . "$COPY" && git -C "$COPY" reset --quiet &&
        pack --others --exclude-standard | tar -x -C "$COPY" &&
        pack --cached | tar -x --touch -C "$COPY" && cd "$COPY" || exit
)";

std::string setting_or(const char* variable, const std::string& otherwise) {
    return setting(variable).empty() ? otherwise : setting(variable);
}

std::string before_setting(const fs::path& first, const char* list) {
    return first.string() + (setting(list).empty() ? "" : ':' + setting(list));
}

std::pair<std::string, std::string> compilers_of(const Toolchain& toolchain) {
    if (toolchain.compiler == Toolchain::kClang) return {llvm_tool("clang"), llvm_tool("clang++")};
    if (toolchain.compiler == Toolchain::kGcc) return {"gcc", "g++"};
    return {setting_or("CC", "cc"), setting_or("CXX", "c++")};
}

/// Many a Makefile sets CFLAGS of its own, or links without them.
std::string wrapped(const std::string& compiler, const Words& flags, const fs::path& script) {
    Words words(flags.size());
    std::ranges::transform(flags, words.begin(), shell_word);
    write_new_file(
        script, fmt::format("#!/bin/bash\nexec {} {} \"$@\"\n", compiler, fmt::join(words, " ")));
    fs::permissions(script, fs::perms::owner_all);
    return script;
}

}  // namespace

fs::path repository_root() {
    for (fs::path folder = fs::current_path(); folder.has_filename(); folder = folder.parent_path())
        if (fs::exists(folder / ".git")) return folder;
    throw std::invalid_argument("--build works inside a git repository, and " +
                                fs::current_path().string() + " is in none.");
}

void run_build_command(const EngineSource& source, const Toolchain& toolchain,
                       const fs::path& scratch, const Stop& stop) {
    const fs::path library = scratch / "engine.so";
    const fs::path copy = scratch / "copy" / source.name;
    const Words flags = joined(toolchain.flags, {"-fPIC"});
    const auto flags_and = [&](const char* theirs) {
        return fmt::format("{} {}", fmt::join(flags, " "), setting(theirs));
    };
    const auto attempt = [&](const std::string& start, const std::string& c,
                             const std::string& cxx) {
        const Command command{
            .words = {"/bin/sh", "-c",
                      "exec >\"$OUT.log\" 2>&1\n" + start + "exec /bin/sh -c \"$0\"", source.build},
            .environment = {{"CC", c},
                            {"CXX", cxx},
                            {"CFLAGS", flags_and("CFLAGS")},
                            {"CXXFLAGS", flags_and("CXXFLAGS")},
                            {"OUT", library},
                            {"COPY", copy},
                            {"CPATH", before_setting(scratch / "include", "CPATH")},
                            {"CMAKE_PREFIX_PATH",
                             before_setting(installed_file("../.."), "CMAKE_PREFIX_PATH")}},
            .directory = source.path};
        const Exit exit = Process(command, stop).run("", {std::chrono::hours(10), UINT64_MAX}).exit;
        if (stop.requested()) throw std::runtime_error("interrupted");
        return exit.succeeded();
    };
    const auto [c, cxx] = compilers_of(toolchain);
    if (toolchain.compiler != Toolchain::kUsers) installed(c, c);

    // In the working tree, a build would use objects that were made with other flags, and would
    // leave its own behind.
    if (fs::exists(source.path / ".git")) {
        // Without -Bsymbolic, a function called `step` or `index` would be the C library's.
        Words all = joined(flags, {"-w", "-Wl,-Bsymbolic"});
        // The library then names the user's own files, and is the same from one build to the next.
        for (const auto& [from, to] : {std::pair(copy, source.path),
                                       {library, "/build"},
                                       {scratch / "include", "/usr/include"}})
            all.push_back(fmt::format("-ffile-prefix-map={}={}", from.string(), to.string()));
        if (attempt(kEnterCopy, wrapped(c, all, scratch / "cc"),
                    wrapped(cxx, all, scratch / "c++")) &&
            fs::is_regular_file(library))
            return;
        for (const auto& left : std::vector(fs::directory_iterator(scratch), {}))
            if (left.path().filename() != "include") fs::remove_all(left);
    }
    // It may need files that git ignores, or that lie beside the repository.
    const bool succeeded = attempt("", c, cxx);
    if (succeeded && fs::is_regular_file(library)) return;
    throw LongError(fmt::format("the build of {} {}.\n{}", source.name,
                                succeeded ? "left no library at \"$OUT\"" : "failed",
                                abridged(read_file(scratch / "engine.so.log", SIZE_MAX), 40)));
}

}  // namespace ruins::os
