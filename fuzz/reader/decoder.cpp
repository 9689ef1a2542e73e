#include "fuzz/reader/decoder.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <span>

namespace ruins::harness {

Decoder::Decoder(std::string_view sample) {
    // ICU gives this much to UTF-16 for any bytes at all, so it is its way of saying "no idea".
    constexpr int kNoEvidence = 10;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
    int count = 0;
    const UCharsetMatch** const matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    const auto open = [&](const char* encoding) {
        UErrorCode failure = U_ZERO_ERROR;
        converter_.adoptInstead(ucnv_open(encoding, &failure));
        return converter_.isValid() != 0;
    };
    // ICU also names EBCDIC forms, such as IBM420_ltr, that it has no converter for.
    for (const UCharsetMatch* match : std::span(matches, count))
        if (ucsdet_getConfidence(match, &status) > kNoEvidence &&
            open(ucsdet_getName(match, &status)))
            return;
    open("ISO-8859-1");
}

void Decoder::append(std::string_view bytes, std::string& text) {
    if (ucnv_getType(converter_.getAlias()) == UCNV_UTF8) {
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
    std::string text;
    decoder.append(bytes, text);
    decoder.append("", text);
    return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

}  // namespace ruins::harness
