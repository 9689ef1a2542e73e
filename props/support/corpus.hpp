#pragma once

#include <ruins/solver.hpp>

#include <vector>

#include "fuzz/os/files.hpp"

namespace ruins::props {

struct Case {
    std::string name;
    Game game;
    std::string answer;
};

/// The games under corpus/`folder` that have an answer beside them, in order of name.
inline std::vector<Case> cases_in(const std::string& folder) {
    std::vector<Case> cases;
    for (const auto& entry : os::fs::recursive_directory_iterator(RUINS_CORPUS "/" + folder)) {
        os::fs::path path = entry;
        if (path.extension() != ".ans") continue;
        const std::string answer = os::read_file(path, SIZE_MAX);
        path.replace_extension(".in");
        cases.push_back({path, parse(os::read_file(path, SIZE_MAX)), answer});
    }
    std::ranges::sort(cases, {}, &Case::name);
    return cases;
}

}  // namespace ruins::props
