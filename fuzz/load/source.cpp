// Splits a source into tokens.
#include <cctype>

#include "fuzz/load/build.hpp"

namespace ruins::os {
namespace {

bool is_word_byte(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c > 127;
}

std::size_t token_length(std::string_view text) {
    const auto through = [&](std::string_view end, std::size_t from) {
        return std::min(text.find(end, from), text.size()) + end.size();
    };
    if (text.starts_with("//")) return through("\n", 2);
    if (text.starts_with("/*")) return through("*/", 2);
    if (text.starts_with(R"(""")")) return through(R"(""")", 3);
    if (text[0] == '"' || text[0] == '\'') {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text[0] && text[end] != '\n')
            end += text[end] == '\\' ? 2 : 1;
        return end + 1;
    }
    return std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word_byte) - text.begin());
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view source) {
    std::vector<std::string_view> tokens;
    while (!source.empty()) {
        const std::string_view token = source.substr(0, token_length(source));
        source.remove_prefix(token.size());
        const bool is_comment = token.starts_with("//") || token.starts_with("/*");
        if (!is_comment && static_cast<unsigned char>(token[0]) > ' ') tokens.push_back(token);
    }
    return tokens;
}

}  // namespace ruins::os
