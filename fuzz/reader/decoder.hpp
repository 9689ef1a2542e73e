// Bytes become text here, and nowhere else: ICU's detector names the encoding, and its converter
// does the rest.
#pragma once

#include <unicode/ucnv.h>

#include <string>
#include <string_view>

namespace ruins::harness {

/// Converts to UTF-8, a piece at a time.
class Decoder {
  public:
    /// For a text that begins with `sample`.
    explicit Decoder(std::string_view sample);

    /// Empty `bytes` end the text. What is no character becomes U+FFFD, unless it is UTF-8 already.
    void append(std::string_view bytes, std::string& text);

    /// Whether it is UTF-16 or UTF-32.
    bool is_wide() const { return ucnv_getMinCharSize(converter_.getAlias()) > 1; }

  private:
    icu::LocalUConverterPointer converter_;
};

inline constexpr std::string_view kByteOrderMark = "\uFEFF";

/// A whole text, without its byte-order mark.
std::string to_utf8(std::string_view bytes);

}  // namespace ruins::harness
