#include "fuzz/linux/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "fuzz/base/unicode.hpp"
#include "fuzz/linux/environment.hpp"
#include "fuzz/linux/files.hpp"

namespace ruins::system {
namespace {

bool is_terminal(int descriptor) { return ::isatty(descriptor) != 0 && setting("TERM") != "dumb"; }

/// Writes to standard error, first erasing the progress line if there is one.
void write_status(const std::string& text, bool is_progress) {
    static std::mutex mutex;
    static bool progress_shown = false;
    const std::scoped_lock lock(mutex);
    const bool erase = std::exchange(progress_shown, is_progress);
    std::fputs(((erase ? "\r\033[K" : "") + text).c_str(), stderr);
}

bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

}  // namespace

void print(std::string_view text) {
    show_progress("");
    write_all(STDOUT_FILENO, text, "to standard output");
}

void note(std::string_view line) { write_status(printable(line) + '\n', false); }

void show_progress(std::string_view line) {
    static const bool enabled = is_terminal(STDERR_FILENO);
    if (enabled) write_status(printable(line), !line.empty());
}

bool output_has_colour() { return is_terminal(STDOUT_FILENO) && setting("NO_COLOR").empty(); }

std::string styled(std::string_view text, std::string_view style, bool enabled) {
    return enabled ? fmt::format("\033[{}m{}\033[0m", style, text) : std::string(text);
}

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const Character character = first_character(text);
        const std::string_view bytes = text.substr(0, character.length);
        if (character.valid && !is_control(character.code) && !is_invisible(character.code))
            shown += bytes;
        else
            for (const unsigned char byte : bytes) shown += fmt::format("\\x{:02x}", byte);
        text.remove_prefix(character.length);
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
    std::string inside;
    for (const char c : text) {
        if (c == '\'')
            inside += needs_escapes ? R"(\')" : R"('\'')";
        else
            inside.append(c == '\\' && needs_escapes ? 2 : 1, c);
    }
    return (needs_escapes ? "$'" : "'") + printable(inside) + '\'';
}

std::string with_commas(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, 1, ',');
    return text;
}

}  // namespace ruins::system
