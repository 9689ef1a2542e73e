#include "fuzz/base/text.hpp"

#include <algorithm>

namespace ruins {

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        // fmt would escape quotes and backslashes too, which harm no terminal.
        const std::string_view run = text.substr(0, text.find_first_of(R"("\)"));
        const std::string quoted = fmt::format("{:?}", run);
        shown.append(quoted, 1, quoted.size() - 2).append(text.substr(run.size(), 1));
        text.remove_prefix(std::min(text.size(), run.size() + 1));
    }
    return shown;
}

std::string printable_lines(std::string_view text, std::string_view indent) {
    std::string shown;
    while (!text.empty()) {
        std::string line(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (line.ends_with('\r')) line.pop_back();
        std::ranges::replace(line, '\t', ' ');
        shown += fmt::format("{}{}\n", indent, printable(line));
    }
    return shown;
}

std::string shell_word(std::string_view text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-+.,/:=@").find(c) != std::string::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    const bool needs_escapes = printable(text) != text;
    std::string word = needs_escapes ? "$'" : "'";
    for (const unsigned char c : text) {
        if (needs_escapes && !is_plain(c))
            word += fmt::format("\\x{:02x}", c);
        else
            word += c == '\'' ? R"('\'')" : std::string(1, static_cast<char>(c));
    }
    return word + '\'';
}

}  // namespace ruins
