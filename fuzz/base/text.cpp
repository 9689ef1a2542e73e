#include "fuzz/base/text.hpp"

#include <algorithm>
#include <charconv>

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

std::optional<std::string> line_with(std::string_view text,
                                     std::initializer_list<std::string_view> signs) {
    std::size_t first = std::string::npos;
    for (const std::string_view sign : signs) first = std::min(first, text.find(sign));
    if (first == std::string::npos) return std::nullopt;
    const std::size_t start = text.rfind('\n', first) + 1;
    return std::string(text.substr(start, text.find('\n', first) - start));
}

std::vector<int> numbers_after(std::string_view mark, std::string_view text) {
    std::vector<int> numbers;
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
        at += mark.size();
        int number = 0;
        std::from_chars(text.data() + at, text.data() + text.size(), number);
        if (number > 0) numbers.push_back(number);
    }
    return numbers;
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
        text.replace(at, old.size(), with);
    return text;
}

std::string abridged(std::string_view text, int lines_at_each_end) {
    const std::size_t bytes_at_each_end = std::size_t{100} * lines_at_each_end;
    std::size_t head = 0;
    std::size_t tail = text.size();
    for (int lines = 0; head < std::min(tail, bytes_at_each_end) && lines < lines_at_each_end;
         ++head)
        lines += static_cast<int>(text[head] == '\n');
    for (int lines = 0; tail > head && text.size() - tail < bytes_at_each_end; --tail)
        if (text[tail - 1] == '\n' && ++lines > lines_at_each_end) break;
    if (head == tail) return std::string(text);
    return fmt::format("{}[... {} bytes ...]\n{}", text.substr(0, head), tail - head,
                       text.substr(tail));
}

}  // namespace ruins
