#include "fuzz/reader/decoder.hpp"

#include <array>
#include <cstdint>

#include "fuzz/base/errors.hpp"

namespace ruins::system {

const char* wide_encoding(std::string_view text) {
    using namespace std::string_view_literals;
    const std::string_view start = text.substr(0, kEncodingSampleBytes);
    if (start.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
    if (start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
    if (start.starts_with("\xFF\xFE")) return "UTF-16LE";
    if (start.starts_with("\xFE\xFF")) return "UTF-16BE";
    std::array<std::size_t, 4> zeros{};
    for (std::size_t i = 0; i < start.size(); ++i) zeros[i % 4] += std::size_t{start[i] == '\0'};
    unsigned mostly_zero = 0;
    for (const std::size_t count : zeros)
        mostly_zero = mostly_zero << 1 | unsigned{count > start.size() / 8};
    switch (mostly_zero) {
        case 0b0111: return "UTF-32LE";
        case 0b1110: return "UTF-32BE";
        case 0b0101: return "UTF-16LE";
        case 0b1010: return "UTF-16BE";
        default: return nullptr;
    }
}

Decoder::Decoder(const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw_errno(std::string("cannot convert text from ") + encoding);
    converter_.reset(converter);
}

bool Decoder::decode(std::string& bytes, std::string& text) {
    std::string decoded(3 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = decoded.data();
    std::size_t from_left = bytes.size();
    std::size_t to_left = decoded.size();
    const bool broken =
        iconv(converter_.get(), &from, &from_left, &to, &to_left) == SIZE_MAX && errno == EILSEQ;
    text.append(decoded.data(), decoded.size() - to_left);
    bytes.erase(0, bytes.size() - from_left);
    return !broken;
}

}  // namespace ruins::system
