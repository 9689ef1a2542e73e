#include "fuzz/reader/line_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fuzz/base/errors.hpp"

namespace ruins::harness {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kBlockBytes = 1 << 16;

/// A prefix stands after what it begins. The first is what a CRLF becomes when it is converted
/// twice.
constexpr std::array kLineEnds{"\r\r\n"sv, "\r\n"sv,   "\n"sv,    "\r"sv,
                               "\u0085"sv, "\u2028"sv, "\u2029"sv};
constexpr std::size_t kLongestLineEnd = 3;

/// Where the first line ends, and the length of its line end: 0 if it has none yet.
std::pair<std::size_t, std::size_t> find_line_end(std::string_view text, std::size_t from) {
    for (std::size_t at = from; at < text.size(); ++at) {
        if (text[at] >= ' ' && text[at] <= '~') continue;
        for (const std::string_view end : kLineEnds)
            if (text.substr(at).starts_with(end)) return {at, end.size()};
    }
    return {text.size(), 0};
}

}  // namespace

LineSource::LineSource(std::string name, Read read)
    : name_(std::move(name)), read_(std::move(read)) {}

std::optional<std::string_view> LineSource::next_line() {
    std::size_t length = 0;
    std::size_t end_length = 0;
    for (bool more = true;;) {
        const std::string_view text = buffered();
        std::tie(length, end_length) =
            find_line_end(text, length - std::min(length, kLongestLineEnd));
        if (text.substr(0, std::min(length, kMaxLineBytes)).find('\0') != std::string_view::npos)
            fail(line_number_ + 1, "this is binary data, not text. Give games as contest text.");
        if (length > kMaxLineBytes)
            fail(line_number_ + 1, fmt::format("this line is over {} bytes long.", kMaxLineBytes));
        // A carriage return near the end of the buffer may be the start of a longer line end.
        const bool settled = end_length > 0 && (text[length + end_length - 1] != '\r' ||
                                                text.size() - length >= kLongestLineEnd);
        if (settled || !more) break;
        more = read_more();
    }
    if (length + end_length == 0) return std::nullopt;
    const std::string_view line = buffered().substr(0, length);
    skip(length + end_length, 1);
    return line;
}

void LineSource::skip(std::size_t bytes, int lines) {
    taken_ += bytes;
    line_number_ += lines;
}

bool LineSource::read_more() {
    text_.erase(0, std::exchange(taken_, 0));
    if (!read_raw()) {
        // Half a character at the very end is damage like any other.
        if (raw_.empty()) return false;
        text_ += '\0';
        raw_.clear();
        return true;
    }
    if (!std::exchange(started_, true)) detect_encoding();
    decode();
    return true;
}

bool LineSource::read_raw() {
    if (ended_) return false;
    std::array<char, kBlockBytes> block;
    const std::size_t got = read_(block);
    raw_.append(block.data(), got);
    ended_ = got == 0;
    return !ended_;
}

void LineSource::detect_encoding() {
    // The same bytes decide, however a pipe splits them.
    while (raw_.size() < system::kEncodingSampleBytes && read_raw()) {
    }
    if (raw_.starts_with(system::kUtf8Mark)) {
        raw_.erase(0, system::kUtf8Mark.size());
        transcoded_ = true;
    } else if (const char* const wide = system::wide_encoding(raw_)) {
        decoder_.emplace(wide);
        transcoded_ = true;
    }
}

void LineSource::decode() {
    if (!decoder_) {
        text_ += raw_;
        raw_.clear();
    } else if (!decoder_->decode(raw_, text_)) {
        // The lines before the damage are still good, and the damaged one is refused as binary.
        text_ += '\0';
        raw_.clear();
        ended_ = true;
    }
}

std::string LineSource::place(std::int64_t line) const { return fmt::format("{}:{}", name_, line); }

void LineSource::fail(std::int64_t line, std::string_view cause) const {
    throw system::InputError(fmt::format("{}: {}", place(line), cause));
}

}  // namespace ruins::harness
