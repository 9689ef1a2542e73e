#pragma once

#include <string_view>

namespace ruins::system {

struct Character {
    char32_t code;       ///< For a byte that is not UTF-8, that byte.
    std::size_t length;  ///< In bytes.
    bool valid;
};

/// The first character of `text`, which is not empty and may be anything.
constexpr Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1, true};
    const Character invalid{lead, 1, false};
    if (lead < 0xC2 || lead > 0xF4) return invalid;
    const std::size_t length = 2 + std::size_t{lead >= 0xE0} + std::size_t{lead >= 0xF0};
    if (text.size() < length) return invalid;
    char32_t code = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return invalid;
        code = code << 6 | (byte & 0x3F);
    }
    const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    if (overlong || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return invalid;
    return {code, length, true};
}

/// Takes no room on a screen: joiners, direction marks, the soft hyphen and the byte-order mark.
constexpr bool is_invisible(char32_t code) {
    return code == 0xAD || code == 0x61C || code == 0x180E || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x202A && code <= 0x202E) || (code >= 0x2060 && code <= 0x2069) ||
           code == 0xFEFF;
}

}  // namespace ruins::system
