#include "fuzz/reader/line_source.hpp"

#include <fmt/format.h>
#include <unicode/utf8.h>
#include <ruins/game.hpp>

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

/// Whether a line of UTF-16 or UTF-32 is damaged, or is a game in plain bytes that was appended.
bool is_garbled(std::string_view line) {
    constexpr int kFewestPairs = 16;
    const auto is_contest_byte = [](char32_t byte) {
        return byte <= ',' || (byte >= '0' && byte <= '9');
    };
    const auto is_two_bytes = [&](char32_t code) {
        return code >> 8 >= '\t' && is_contest_byte(code >> 8) && is_contest_byte(code & 0xFF);
    };
    const std::u32string codes = characters_of(line);
    return codes.find(U'\uFFFD') != std::u32string::npos ||
           std::ranges::count_if(codes, is_two_bytes) >= kFewestPairs;
}

/// Whether lone bytes outside ASCII part a row of pieces, as Latin-1's no-break spaces do. The row
/// would otherwise be skipped as a word.
bool has_bad_separators(std::string_view line) {
    const auto is_piece = [](char c) { return c >= '1' && c <= '7'; };
    int count = 0;
    for (std::size_t at = 1; at + 1 < line.size(); ++at)
        if (!U8_IS_SINGLE(line[at]) && is_piece(line[at - 1]) && is_piece(line[at + 1])) ++count;
    return count >= kSide - 1;
}

}  // namespace

std::optional<std::string_view> LineSource::next_line() {
    std::size_t length = 0;
    std::size_t end_length = 0;
    for (bool more = true;;) {
        const std::string_view text = buffered();
        std::tie(length, end_length) =
            find_line_end(text, length - std::min(length, kLongestLineEnd));
        if (text.substr(0, std::min(length, kMaxLineBytes)).find('\0') != std::string_view::npos)
            fail(line_number_ + 1, kNotText);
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
    line_was_ended_ = end_length > 0;
    if (decoder_->converts() && is_garbled(line))
        fail(line_number_,
             "this is binary data, or the encoding changes here. Save it all as UTF-8.");
    if (has_bad_separators(line))
        fail(line_number_, "what parts these numbers is not UTF-8. Save the file as UTF-8.");
    return line;
}

bool LineSource::read_more() {
    if (ended_) return false;
    text_.erase(0, std::exchange(taken_, 0));
    // A pipe may split the byte-order mark.
    const std::size_t wanted = decoder_ ? 1 : Decoder::kLongestMark;
    std::array<char, kBlockBytes> block;
    std::size_t size = 0;
    while (size < wanted && !ended_) {
        const std::size_t got = read_(std::span(block).subspan(size));
        ended_ = got == 0;
        size += got;
    }
    const std::string_view bytes(block.data(), size);
    const bool is_first = !decoder_;
    if (is_first) decoder_.emplace(bytes);
    decoder_->append(bytes, text_);
    if (ended_) decoder_->append("", text_);
    if (is_first && text_.starts_with(kByteOrderMark)) {
        taken_ = kByteOrderMark.size();
        transcoded_ = true;
    }
    return true;
}

void LineSource::fail(std::int64_t line, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", name_, line, cause));
}

}  // namespace ruins::harness
