#include "fuzz/load/build_cache.hpp"

#include <fmt/ranges.h>

#include <set>

#include "fuzz/base/random.hpp"
#include "fuzz/load/source.hpp"

namespace ruins::os {
namespace {

/// A folder for what this compiler makes of `source`. Throws if there can be none.
fs::path folder_for(const Build& build, std::string_view source, const Words& flags) {
    const fs::path cache = user_directory("XDG_CACHE_HOME", ".cache");
    if (cache.empty()) throw std::runtime_error("there is no home");
    const auto stamp = fs::last_write_time(build.tool).time_since_epoch().count();
    const std::string key = fmt::format("{}{}{}{}", build.tool, stamp, flags, source);
    fs::path folder = cache / fmt::format("compiled-{:x}", TextHash().add(key).value);
    fs::create_directories(folder);
    return folder;
}

/// The headers in angle brackets that come before anything that could change their meaning.
std::set<std::string> leading_headers(std::string_view source) {
    const auto tokens = tokens_of(source);
    std::set<std::string> headers;
    for (auto at = tokens.begin(); at != tokens.end() && *at == "#";) {
        const auto next = std::find(at + 1, tokens.end(), "#");
        const std::string line = fmt::format("{}", fmt::join(at, next, ""));
        const bool is_include = line.starts_with("#include<");
        const std::size_t start = line.find('<') + 1;
        if (is_include) headers.insert(line.substr(start, line.find('>') - start));
        const bool is_for_visual_studio = line == "#define_CRT_SECURE_NO_WARNINGS";
        if (is_include ? line.find('>') + 1 != line.size() : !is_for_visual_studio) break;
        at = next;
    }
    return headers;
}

/// Only a few headers count, so that many sources share a prelude.
std::string prelude_of(std::string_view source) {
    const std::set<std::string> headers = leading_headers(source);
    if (headers.contains("bits/stdc++.h")) return "#include <bits/stdc++.h>\n";
    std::string prelude;
    for (const char* const header : {"iostream", "vector", "queue", "algorithm"})
        if (headers.contains(header)) prelude += fmt::format("#include <{}>\n", header);
    return prelude;
}

}  // namespace

Words precompiled_headers(const Build& build, const Words& flags) try {
    const std::string prelude = prelude_of(build.source);
    if (prelude.empty()) return {};
    const std::string header = folder_for(build, prelude, flags) / "prelude.hpp";
    if (!fs::exists(header)) {
        replace_file(header, prelude);
        return {};
    }
    const std::string draft = build.directory / "prelude.gch";
    if (!fs::exists(header + ".gch") &&
        build.run_tool(joined({build.tool, header, "-o", draft}, flags)).exit.succeeded())
        replace_file(header + ".gch", read_file(draft, SIZE_MAX));
    return {"-include", header};
} catch (const std::runtime_error&) {
    return {};
}

bool compile_or_fetch(const Build& build, const std::string& source, const Words& flags,
                      const std::string& output) {
    const std::string made = build.directory / output;
    const auto compile = [&] {
        const Words command{build.tool, "-x", "c", build.save(output + ".c", source), "-o", made};
        return build.run_tool(joined(command, flags)).exit.succeeded();
    };
    // Half a library would crash the solution that loads it.
    const auto seal = [](std::string_view bytes) {
        return fmt::format("{:016x}", TextHash().add(bytes).value);
    };
    try {
        const fs::path kept = folder_for(build, source, flags) / output;
        const std::string sealed = fs::exists(kept) ? read_file(kept, SIZE_MAX) : "";
        std::string bytes = sealed.substr(std::min(sealed.size(), seal("").size()));
        if (sealed.starts_with(seal(bytes))) {
            build.save(output, bytes);
            return true;
        }
        if (!compile()) return false;
        bytes = read_file(made, SIZE_MAX);
        replace_file(kept, seal(bytes) + bytes);
        return true;
    } catch (const std::runtime_error&) {
        return compile();
    }
}

}  // namespace ruins::os
