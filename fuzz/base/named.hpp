#pragma once

#include <fmt/format.h>

#include <span>
#include <stdexcept>

namespace ruins {

/// The entry of `list` with this name. Otherwise throws, saying where the names are listed.
template <class Entry>
const Entry& find_named(std::span<const Entry> list, std::string_view name, std::string_view noun) {
    for (const Entry& entry : list)
        if (entry.name == name) return entry;
    throw std::invalid_argument(
        fmt::format("there is no {0} '{1}'. See `ruins list {0}s`.", noun, name));
}

}  // namespace ruins
