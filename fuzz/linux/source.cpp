#include "fuzz/linux/source.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <utility>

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

/// The words, literals and signs of C, C++ or Java, without comments.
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

bool is_literal(std::string_view token) {
    return token.starts_with('"') || token.starts_with('\'');
}

/// The literal that each name is first given, by `#define`, `=` or `[] =`.
std::map<std::string_view, std::string_view> constants_in(
    const std::vector<std::string_view>& tokens) {
    std::map<std::string_view, std::string_view> constants;
    for (std::size_t i = 2; i < tokens.size(); ++i) {
        if (!is_literal(tokens[i])) continue;
        if (tokens[i - 2] == "define") constants.emplace(tokens[i - 1], tokens[i]);
        if (tokens[i - 1] != "=") continue;
        const bool is_array = i >= 4 && tokens[i - 3] == "[" && tokens[i - 2] == "]";
        const std::string_view name = tokens[i - (is_array ? 4 : 2)];
        if (is_word_byte(name.front())) constants.emplace(name, tokens[i]);
    }
    return constants;
}

/// The text of a string literal, for the escapes that paths hold.
std::string unquoted(std::string_view literal) {
    std::string text;
    for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
        if (literal.substr(i).starts_with(R"(\\)")) ++i;
        text += literal[i];
    }
    return text;
}

}  // namespace

std::string without_coding_comment(std::string source) {
    // Python looks only at the first two lines, and only at one that is all comment.
    std::size_t start = 0;
    for (int line = 0; line < 2 && start < source.size(); ++line) {
        const std::size_t end = std::min(source.find_first_of("\r\n", start), source.size());
        const std::size_t first = source.find_first_not_of(" \t\f", start);
        if (first < end && source[first] == '#')
            for (std::size_t at = first; (at = source.find("coding", at)) < end;) source[at] = 'C';
        start = end + (source.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
    return source;
}

JavaProgram prepare_java(std::string source) {
    const std::vector<std::string_view> tokens = tokens_of(source);
    JavaProgram program{source, ""};
    std::string package;
    std::string_view type;
    std::string_view public_type;
    bool public_type_is_next = false;
    std::vector<std::string_view> with_main;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string_view token = tokens[i];
        depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
        if (depth == 0 && token == "public") {
            program.source.replace(token.data() - source.data(), token.size(), token.size(), ' ');
            public_type_is_next = true;
        }
        if (depth == 0 && (token == "class" || token == "enum" || token == "interface")) {
            type = tokens[i + 1];
            if (std::exchange(public_type_is_next, false)) public_type = type;
        }
        if (depth == 0 && token == "package") {
            while (++i < tokens.size() && tokens[i] != ";") package += tokens[i];
            package += '.';
        }
        const bool is_main = depth == 1 && token == "void" && tokens[i + 1] == "main";
        if (is_main) with_main.push_back(type);
    }
    const auto claim = [&](std::string_view name) {
        return std::pair(name == "Main", name == public_type);
    };
    program.main_class =
        package + std::string(with_main.empty() ? "Main" : std::ranges::max(with_main, {}, claim));
    return program;
}

std::vector<std::string> files_read_by(std::string_view source) {
    const std::vector<std::string_view> tokens = tokens_of(source);
    constexpr std::array kOpeners{"ifstream", "open", "File", "FileInputStream", "FileReader"};
    const auto constants = constants_in(tokens);
    const auto is_text = [&](std::string_view token) {
        return is_literal(token) || constants.contains(token);
    };
    const auto text_of = [&](std::string_view token) {
        return unquoted(is_literal(token) ? token : constants.at(token));
    };
    std::vector<std::string> files;
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
        const bool takes_mode = at->starts_with("freopen") || at->starts_with("fopen");
        if (!takes_mode && std::ranges::count(kOpeners, *at) == 0) continue;
        const auto end = std::find_if(
            at, tokens.end(), [](std::string_view token) { return token == ")" || token == ";"; });
        const auto name = std::find_if(at, end, is_text);
        if (name == end) continue;
        const auto mode = std::find_if(name + 1, end, is_text);
        if (mode == end ? !takes_mode : text_of(*mode).find_first_of("wa") != 0)
            files.push_back(text_of(*name));
    }
    return files;
}

}  // namespace ruins::os
