// Bytes as lines of UTF-8, in bounded memory.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzz/reader/decoder.hpp"

namespace ruins::harness {

class LineSource {
  public:
    /// Fills the front of the buffer and returns how much; 0 at the end.
    using Read = std::function<std::size_t(std::span<char>)>;

    static constexpr std::size_t kMaxLineBytes = 1 << 16;

    LineSource(std::string name, Read read) : name_(std::move(name)), read_(std::move(read)) {}

    /// Without its line end. Valid until the next call.
    std::optional<std::string_view> next_line();

    /// The text that is at hand, for a caller that takes several lines at once with skip().
    std::string_view buffered() const { return std::string_view(text_).substr(taken_); }
    void skip(std::size_t bytes, int lines) {
        taken_ += bytes;
        line_number_ += lines;
    }

    /// Adds to buffered(). False at the end of the input.
    bool read_more();

    /// Of the last line taken.
    std::int64_t line_number() const { return line_number_; }
    bool line_was_ended() const { return line_was_ended_; }

    /// Whether the text began with a byte-order mark.
    bool transcoded() const { return transcoded_; }

    const std::string& name() const { return name_; }

    [[noreturn]] void fail(std::int64_t line, std::string_view cause) const;

  private:
    std::string name_;
    Read read_;
    std::string text_;
    std::size_t taken_ = 0;
    std::int64_t line_number_ = 0;
    bool line_was_ended_ = true;
    bool ended_ = false;
    bool transcoded_ = false;
    std::optional<Decoder> decoder_;
};

}  // namespace ruins::harness
