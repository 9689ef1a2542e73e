// Bytes become text here, and nowhere else. A byte-order mark names the encoding, and without one
// it is UTF-8. Nothing is guessed: numbers and code are ASCII, which survives either way.
#pragma once

#include <unicode/ucnv.h>

#include <string>
#include <string_view>

namespace ruins::harness {

/// Converts to UTF-8, a piece at a time.
class Decoder {
  public:
    /// ICU looks at this many bytes for a mark.
    static constexpr std::size_t kLongestMark = 5;

    /// For a text that begins with `start`.
    explicit Decoder(std::string_view start);

    /// Empty `bytes` end the text. What is no character becomes U+FFFD, except that UTF-8 is passed
    /// on unchecked: clean games are read faster than it could be checked.
    void append(std::string_view bytes, std::string& text);

    /// Whether the encoding is another than UTF-8.
    bool converts() const { return converter_.isValid() != 0; }

  private:
    icu::LocalUConverterPointer converter_;
};

inline constexpr std::string_view kByteOrderMark = "\uFEFF";

/// What to say of a text that holds U+0000.
inline constexpr const char* kNotText =
    "this is binary data, or UTF-16 or UTF-32 without a byte-order mark. Save the file as UTF-8.";

/// A whole text as valid UTF-8, without its byte-order mark. Throws std::invalid_argument with
/// kNotText if it holds U+0000.
std::string to_utf8(std::string_view bytes);

/// What is not UTF-8 becomes U+FFFD.
std::u32string characters_of(std::string_view text);

}  // namespace ruins::harness
