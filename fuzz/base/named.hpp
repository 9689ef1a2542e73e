#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ruins::harness {

/// The entry of `list` with this name. Otherwise throws, saying where the names are listed.
const auto& find_named(const auto& list, std::string_view name, const std::string& noun) {
    for (const auto& entry : list)
        if (entry.name == name) return entry;
    throw std::invalid_argument("there is no " + noun + " '" + std::string(name) +
                                "'. See `ruins list " + noun + "s`.");
}

}  // namespace ruins::harness
