#include "fuzz/load/sanitizers.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "fuzz/base/text.hpp"

namespace ruins::os {
namespace {

/// What a report that begins with `line` is about. Empty for any other line.
std::string topic_of(const std::string& line) {
    constexpr std::string_view kFill = "-16843010";  // Of -ftrivial-auto-var-init=pattern.
    for (const std::string_view sign : {"runtime error: ", "Assertion '"})
        if (const std::size_t at = line.find(sign); at != std::string::npos)
            return replaced(line.substr(at, line.find_last_not_of('.') + 1 - at), kFill,
                            fmt::format("{} (from a variable that is never set)", kFill));
    constexpr std::string_view kTool = "AddressSanitizer: ";
    const std::size_t at = line.find(kTool);
    // An abort is reported only for the sake of the stack of a failed assertion.
    if (at == std::string::npos || !line_with(line, {"ERROR: "}) || line_with(line, {"ABRT"}))
        return "";
    return line.substr(at, line.find_first_of(" :", at + kTool.size()) - at);
}

/// Without its spaces and comments, and followed by the macros that it uses.
std::string code_on_line(const std::string& source, int line) {
    std::istringstream lines(source);
    std::vector<std::string> definitions;
    std::string text;
    while (line-- > 0 && std::getline(lines, text))
        if (line_with(text, {"define"})) definitions.push_back(text);
    const auto tokens = tokens_of(text);
    std::string code = fmt::format("{}", fmt::join(tokens, ""));
    for (const std::string& definition : definitions) {
        const auto words = tokens_of(definition);
        if (words.size() < 4 || words[1] != "define" || std::ranges::count(tokens, words[2]) == 0)
            continue;
        const auto body = words[3] == "(" ? std::ranges::find(words, ")") : words.begin() + 2;
        if (body != words.end()) code += fmt::format(",{}", fmt::join(body + 1, words.end(), ""));
    }
    return code;
}

/// That of a plain variable, as in `push(&queue, a[i])`, is no address of an element.
bool takes_an_address(const std::string& code) {
    for (std::size_t at = 0; (at = code.find('&', at)) != std::string::npos; at += 2) {
        const std::string before = '(' + code.substr(0, at);
        const bool is_unary =
            std::string_view("(,=<>?:{").find(before.back()) != std::string::npos ||
            before.ends_with("return") || before.ends_with("*)");
        const std::string operand =
            code.substr(at + 1, code.find_first_of(",);&", at + 1) - at - 1);
        if (is_unary && line_with(operand, {"[", "("})) return true;
    }
    return false;
}

/// ASan sees accesses, while the others see only an index. A right program may use one that is out
/// of range to name the end of an array: `&v[n]`, or `grid[5]` for a grid of five rows.
bool is_stray_access(const std::string& topic, const std::string& code) {
    if (topic.starts_with("AddressSanitizer"))
        return line_with(topic, {"buffer-", "use-after-", "container-", "negative-size", "SEGV",
                                 "unknown-crash"})
            .has_value();
    if (takes_an_address(code)) return false;
    if (topic.starts_with("Assertion")) return line_with(topic, {"size()", "empty()"}).has_value();
    const std::vector<int> index = numbers_after("index ", topic);
    const std::vector<int> sizes = numbers_after("[", topic);
    const bool is_row_past_the_end =
        sizes.size() > 1 && index == std::vector{sizes.front()} && !line_with(code, {"]["});
    return line_with(topic, {"out of bounds for type"}) && !is_row_past_the_end;
}

}  // namespace

Command under_sanitizers(Command command) {
    // Their frames are larger than the program's own.
    command = with_large_stack(std::move(command));
    command.environment.emplace_back("ASAN_OPTIONS",
                                     "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_"
                                     "mismatch=0:handle_abort=1:verify_asan_link_order=0");
    command.environment.emplace_back("UBSAN_OPTIONS", "");
    // Older runtimes die at random where the kernel spreads addresses widely, as on WSL 2.
    command.fixed_addresses = true;
    return command;
}

std::vector<harness::SanitizerReport> sanitizer_reports(const std::string& errors,
                                                        const std::string& file,
                                                        const std::string& source) {
    std::vector<harness::SanitizerReport> reports;
    std::istringstream lines(errors);
    for (std::string line; std::getline(lines, line);) {
        if (const std::string topic = topic_of(line); !topic.empty()) reports.push_back({topic});
        // A slip inside the standard library has the user's line further down its stack.
        const std::vector<int> numbers = numbers_after(file + ':', line);
        if (!reports.empty() && reports.back().line == 0 && !numbers.empty())
            reports.back().line = numbers.front();
    }
    for (auto& [what, line, is_access] : reports)
        // Without a line, a SEGV may be the runtime's own.
        is_access = is_stray_access(what, code_on_line(source, line)) &&
                    (line > 0 || !what.ends_with("SEGV"));
    return reports;
}

}  // namespace ruins::os
