#include "fuzz/load/build_command.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/text.hpp"
#include "fuzz/load/build.hpp"
#include "fuzz/load/engine_builds.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/terminal.hpp"

namespace ruins::os {
namespace {

/// The watchdog's limit on the size of a file is meant for solutions and engines.
constexpr const char* kBegin = R"(
    exec >"$OUT.log" 2>&1
    ulimit -S -f $(ulimit -H -f)
    COPY=$1 WHICH=$2
    shift 2
)";

/// In the working tree, a build would use objects that were made with other flags, and would leave
/// its own behind. So this makes $COPY a clone with the working tree's files, and enters it.
/// Only tracked objects and libraries come along, as no rule may make an old one again. They get an
/// old date and the sources a new one, so that nothing looks up to date. A tracked library of the
/// engine is removed, or a build that fails to replace it would pass. A submodule is listed as one
/// folder, so its other files come with the untracked ones. A hook's variables would turn these
/// commands on the user's own index.
constexpr const char* kEnterCopy = R"(
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    pack() {
        git ls-files -z "$@" | tar -c --ignore-failed-read --exclude=.git $OPTIONS --null -T -
    }
    set -f
    BUILT='--exclude=*.[oa] --exclude=*.so --exclude=*.so.[0-9]* --exclude=CMakeCache.txt'
    git clone --quiet --shared --no-checkout . "$COPY" && git -C "$COPY" reset --quiet &&
        OPTIONS=$BUILT pack --others --cached $WHICH | tar -x -C "$COPY" &&
        OPTIONS=--no-recursion pack --cached --recurse-submodules | tar -x --touch -C "$COPY" || exit
    [ "$WHICH" ] ||
        find "${PWD%/*}/" -mindepth 1 -maxdepth 1 ! -samefile . -exec ln -s -t "$COPY/.." {} +
    cd "$COPY" || exit
    (cd .. && rm -f -- "$@")  # The links that it must not have.
    find . -type f \( -name '*.so' -o -name '*.so.*' \) -exec grep -qw ruins_play {} \; -delete
    find . -type f \( -name '*.[oa]' -o -name '*.so' -o -name '*.so.*' \) -exec touch -d @1 {} +
)";

constexpr const char* kWhatTheCopyLacks =
    "\nIt ran in a copy, without the objects and libraries of earlier builds. Let the command make "
    "them, after `make clean` if need be. Name only other people's libraries by a full path. To "
    "test a ready engine, use --with.";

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

Command environment_for(const Toolchain& toolchain, const fs::path& scratch) {
    const auto [c, cxx] = compilers_of(toolchain);
    if (toolchain.compiler != Toolchain::kUsers) installed(c, c);
    const std::string flags = fmt::format("{} -fPIC ", fmt::join(toolchain.flags, " "));
    return {.words = {},
            .environment = {{"CC", c},
                            {"CXX", cxx},
                            {"CFLAGS", flags + setting("CFLAGS")},
                            {"CXXFLAGS", flags + setting("CXXFLAGS")},
                            {"OUT", scratch / "engine.so"},
                            {"CPATH", before_setting(scratch / "include", "CPATH")},
                            {"CMAKE_PREFIX_PATH",
                             before_setting(installed_file("../.."), "CMAKE_PREFIX_PATH")}}};
}

/// Many a Makefile sets CFLAGS of its own, or links without them. So the compilers add the flags.
void use_wrappers(Command& command, const Toolchain& toolchain, const fs::path& root,
                  const fs::path& copy, const fs::path& scratch) {
    // Without -Bsymbolic, a function called `step` or `index` would be the C library's.
    Words flags = joined(toolchain.flags, {"-fPIC", "-w", "-Wl,-Bsymbolic"});
    // The library then names the user's own files, and is the same from one build to the next.
    for (const auto& [from, to] : {std::pair(copy, root),
                                   {scratch / "engine.so", "/build"},
                                   {scratch / "include", "/usr/include"}})
        flags.push_back(
            shell_word(fmt::format("-ffile-prefix-map={}={}", from.string(), to.string())));
    const auto [c, cxx] = compilers_of(toolchain);
    std::string overrides = setting("MAKEFLAGS");
    for (const auto& [variable, compiler, name] :
         {std::tuple("CC", c, "cc"), {"CXX", cxx, "c++"}}) {
        const std::string script = scratch / name;
        write_new_file(script, fmt::format("#!/bin/bash\nexec {} {} \"$@\"\n", compiler,
                                           fmt::join(flags, " ")));
        fs::permissions(script, fs::perms::owner_all);
        command.environment.emplace_back(variable, script);
        overrides += fmt::format(" {}={}", variable, script);
    }
    // Some name their own compiler too, whose instrumented code would not suit our runtime.
    if (toolchain.compiler != Toolchain::kUsers)
        command.environment.emplace_back("MAKEFLAGS", overrides);
}

Words names_beside(const fs::path& folder) {
    Words names;
    std::error_code no_folder;
    for (const auto& entry : fs::directory_iterator(folder.parent_path(), no_folder))
        if (entry.path() != folder) names.push_back(entry.path().filename());
    return names;
}

}  // namespace

void run_build_command(const EngineSource& source, const Toolchain& toolchain,
                       const fs::path& scratch, const Stop& stop) {
    const fs::path library = scratch / "engine.so";
    const fs::path copy = scratch / "copy" / source.name;
    const bool is_repository = fs::exists(source.path / ".git");
    const auto attempt = [&](const std::string& which, const Words& not_linked) {
        Command command = environment_for(toolchain, scratch);
        if (is_repository) use_wrappers(command, toolchain, source.path, copy, scratch);
        const std::string script =
            fmt::format("{}{}exec /bin/sh -c \"$0\"", kBegin, is_repository ? kEnterCopy : "");
        command.words = joined({"/bin/sh", "-c", script, source.build, copy, which}, not_linked);
        command.directory = source.path;
        show_progress("building " + source.name);
        const Exit exit = Process(command, stop).run("", {std::chrono::hours(10), UINT64_MAX}).exit;
        show_progress("");
        if (stop.requested()) throw std::runtime_error("interrupted");
        return exit.succeeded();
    };
    const auto log = [&] {
        const std::string text = read_file(scratch / "engine.so.log", SIZE_MAX);
        return abridged(replaced(text, copy.string(), source.path.string()), 40);
    };
    bool succeeded = attempt("--exclude-standard", {});
    std::string output = log();
    Words made;
    // It may need files that git ignores, or that lie beside the repository. Those can be many.
    if (!succeeded && is_repository) {
        // A link in the place of a folder that the build makes would let it write in the user's.
        made = names_beside(copy);
        for (const auto& left : std::vector(fs::directory_iterator(scratch), {}))
            if (left.path().filename() != "include") fs::remove_all(left);
        succeeded = attempt("", made);
    }
    if (succeeded && fs::is_regular_file(library)) return;
    const std::string last = log();
    if (last != output)
        output += "\nThen, with the files that git ignores and the folders beside:\n" + last;
    if (is_repository && line_with(last, {"No such file", "cannot find", " rule to make"}))
        output += kWhatTheCopyLacks;
    for (const std::string& name : made)
        if (fs::exists(source.path / ".." / name))
            output += fmt::format("\nIt makes ../{0}, so it was not given your ../{0}.", name);
    throw LongError(fmt::format("the build of {} {}, with CC={} and CXX={}.\n{}", source.name,
                                succeeded ? "left no library at \"$OUT\"" : "failed",
                                compilers_of(toolchain).first, compilers_of(toolchain).second,
                                output));
}

}  // namespace ruins::os
