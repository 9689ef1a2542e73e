#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>

namespace ruins::system {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// How much of a text wide_encoding() looks at. Every game is longer.
inline constexpr std::size_t kEncodingSampleBytes = 48;

/// The form of UTF-16 or UTF-32 that `text` is in, or null. Without a byte-order mark it shows in
/// where the zero bytes stand, as long as the text is mostly ASCII.
const char* wide_encoding(std::string_view text);

/// Converts to UTF-8, a piece at a time.
class Decoder {
  public:
    explicit Decoder(const char* encoding);

    /// Moves the whole characters at the front of `bytes` to the end of `text`. False if it stopped
    /// at something that is no character.
    bool decode(std::string& bytes, std::string& text);

  private:
    std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
};

}  // namespace ruins::system
