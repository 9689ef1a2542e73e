#include "fuzz/linux/header_cache.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/random.hpp"
#include "fuzz/linux/source.hpp"

namespace ruins::os {
namespace {

/// Empty unless it is one of the two large ones that contestants begin with.
std::string first_header(std::string_view source) {
    const auto tokens = tokens_of(source);
    const auto include = std::ranges::find(tokens, "include");
    // A pragma changes how the header is compiled, which the compiler's check does not see.
    if (std::find(tokens.begin(), include, "pragma") != include) return "";
    const std::string words =
        fmt::format("{}", fmt::join(include, std::find(include, tokens.end(), ">"), ""));
    for (const std::string header : {"iostream", "bits/stdc++.h"})
        if (words == "include<" + header) return header;
    return "";
}

}  // namespace

Words precompiled_header(const Build& build, const Words& flags) try {
    const std::string header = first_header(build.source);
    const fs::path cache = user_directory("XDG_CACHE_HOME", ".cache");
    if (header.empty() || cache.empty()) return {};
    const auto stamp = fs::last_write_time(build.tool).time_since_epoch().count();
    const fs::path directory =
        cache / fmt::format("headers-{:x}",
                            TextHash().add(fmt::format("{}{}{}", build.tool, stamp, flags)).value);
    const fs::path compiled = directory / (header + ".gch");
    const fs::path seen = directory / (header + ".seen");
    if (!fs::exists(seen)) {
        prepare_directory(seen.parent_path());
        replace_file(seen, "");
    } else if (!fs::exists(compiled)) {
        const std::string draft = build.directory / "header.gch";
        const std::string text = build.save("header.hpp", "#include <" + header + ">\n");
        if (build.run_tool(joined({build.tool, text, "-o", draft}, flags)).exit.succeeded())
            replace_file(compiled, read_file(draft, SIZE_MAX));
    }
    return {"-I", directory};
} catch (const std::runtime_error&) {
    return {};  // A cache that cannot be written only costs time.
}

}  // namespace ruins::os
