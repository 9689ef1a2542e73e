#pragma once

#include <span>
#include <stdexcept>
#include <string>

namespace ruins {

[[noreturn]] inline void throw_unknown_name(std::string_view name, const std::string& noun) {
    throw std::invalid_argument("there is no " + noun + " '" + std::string(name) +
                                "'. See `ruins list " + noun + "s`.");
}

/// The entry of `list` with this name. Otherwise throws, saying where the names are listed.
template <class Entry>
const Entry& find_named(std::span<const Entry> list, std::string_view name, const char* noun) {
    for (const Entry& entry : list)
        if (entry.name == name) return entry;
    throw_unknown_name(name, noun);
}

}  // namespace ruins
