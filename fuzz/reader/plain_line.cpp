#include "fuzz/reader/plain_line.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace ruins::harness {
namespace {

/// Nothing for a character that takes no room on a screen.
std::string ascii_for(char32_t code) {
    constexpr char32_t kFullWidthOffset = 0xFEE0;
    constexpr std::u32string_view kAlsoSpaces = U"\x1A\u3164、";  // DOS's end of file, a filler.
    const auto has = [&](UProperty property) { return u_hasBinaryProperty(code, property) != 0; };
    if (code >= U'！' && code <= U'～') code -= kFullWidthOffset;
    if (code >= ' ' && code <= '~') return {static_cast<char>(code)};
    if (has(UCHAR_WHITE_SPACE) || has(UCHAR_QUOTATION_MARK) ||
        kAlsoSpaces.find(code) < kAlsoSpaces.size())
        return " ";
    if (has(UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) return "";
    if (u_isdigit(code) != 0) return std::to_string(u_charDigitValue(code));
    if (code == U'−' || code == U'–') return "-";
    return code == U'→' || code == U'⇒' ? ">" : "?";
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

std::u32string characters_of(std::string_view text) {
    std::u32string codes;
    for (std::size_t at = 0; at < text.size();) {
        UChar32 code = 0;
        U8_NEXT_OR_FFFD(text, at, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions)
        codes += static_cast<char32_t>(code);
    }
    return codes;
}

std::string plain_line(std::string_view line) {
    std::string ascii;
    for (const char32_t code : characters_of(line)) ascii += ascii_for(code);
    std::string plain;
    for (std::size_t at = 0; at < ascii.size();) {
        const std::size_t markup = markup_length(std::string_view(ascii).substr(at));
        plain += markup > 0 ? ' ' : ascii[at];
        at += std::max<std::size_t>(markup, 1);
    }
    return plain;
}

}  // namespace ruins::harness
