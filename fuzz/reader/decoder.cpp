#include "fuzz/reader/decoder.hpp"

#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <stdexcept>

namespace ruins::harness {

Decoder::Decoder(std::string_view start) {
    UErrorCode status = U_ZERO_ERROR;
    const char* const encoding =
        ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), nullptr, &status);
    if (encoding != nullptr && !start.starts_with(kByteOrderMark))
        converter_.adoptInstead(ucnv_open(encoding, &status));
}

void Decoder::append(std::string_view bytes, std::string& text) {
    if (!converts()) {
        text += bytes;
        return;
    }
    // A character that the last piece cut short may be finished here.
    std::u16string units(2 * bytes.size() + 8, u'\0');
    const char* from = bytes.data();
    char16_t* to = units.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(converter_.getAlias(), &to, to + units.size(), &from, from + bytes.size(),
                   nullptr, static_cast<UBool>(bytes.empty()), &status);
    icu::UnicodeString(units.data(), static_cast<int>(to - units.data())).toUTF8String(text);
}

std::string to_utf8(std::string_view bytes) {
    Decoder decoder(bytes);
    std::string decoded;
    decoder.append(bytes, decoded);
    decoder.append("", decoded);
    if (decoded.find('\0') != std::string::npos) throw std::invalid_argument(kNotText);
    if (decoded.starts_with(kByteOrderMark)) decoded.erase(0, kByteOrderMark.size());
    std::string valid;
    icu::UnicodeString::fromUTF8(decoded).toUTF8String(valid);
    return valid;
}

std::u32string characters_of(std::string_view text) {
    std::u32string codes;
    for (std::size_t at = 0; at < text.size();) {
        UChar32 code = 0;
        U8_NEXT_OR_FFFD(text, at, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions)
        codes += static_cast<char32_t>(code);
    }
    return codes;
}

}  // namespace ruins::harness
