#include "fuzz/reader/plain_line.hpp"

#include <cctype>

#include "fuzz/base/unicode.hpp"

namespace ruins::harness {
namespace {

bool is_space(char32_t code) {
    constexpr char32_t kDosEndOfFile = 0x1A;
    return code == '\t' || code == '\v' || code == '\f' || code == kDosEndOfFile || code == 0xA0 ||
           code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F ||
           code == 0x205F || code == 0x3000 || code == 0x3164;
}

char ascii_for(char32_t code) {
    constexpr char32_t kFullWidthOffset = 0xFEE0;
    const bool is_curly_quote = code >= 0x2018 && code <= 0x201F;
    if (is_space(code) || is_curly_quote || code == U'、') return ' ';
    if (code == U'−' || code == U'–') return '-';
    if (code == U'→' || code == U'⇒') return '>';
    if (code >= U'！' && code <= U'～') return static_cast<char>(code - kFullWidthOffset);
    return code >= ' ' && code <= '~' ? static_cast<char>(code) : '?';
}

/// The length of the markup that `text` begins with, or 0. Games get copied out of web pages and
/// string literals.
std::size_t markup_length(std::string_view text) {
    for (const std::string_view markup : {"\\n", "\\r", "\\t", "&nbsp;"})
        if (text.starts_with(markup)) return markup.size();
    const std::size_t name = text.starts_with("</") ? 2 : 1;
    if (text[0] != '<' || text.size() <= name ||
        std::isalpha(static_cast<unsigned char>(text[name])) == 0)
        return 0;
    const std::size_t end = text.find_first_of("<>", name);
    return end < text.size() && text[end] == '>' ? end + 1 : 0;
}

}  // namespace

std::string plain_line(std::string_view line) {
    std::string ascii;
    while (!line.empty()) {
        if (const std::size_t length = markup_length(line)) {
            ascii += ' ';
            line.remove_prefix(length);
            continue;
        }
        const system::Character character = system::first_character(line);
        if (!system::is_invisible(character.code)) ascii += ascii_for(character.code);
        line.remove_prefix(character.length);
    }
    return ascii;
}

}  // namespace ruins::harness
