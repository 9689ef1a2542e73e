// The kinds of value that options take. Only main.cpp includes this, as CLI11 is slow to compile.
#pragma once

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>

namespace ruins::cli {

/// `steps`, refusing in our words. Numbers begin with a digit or a point: CLI11 would take "nan".
inline CLI::Validator number(const std::string& expected, const CLI::Validator& steps) {
    const auto check = [=](std::string& text) {
        std::string refusal = fmt::format("'{}' is not {}", text, expected);
        try {
            return text.find_first_of(".0123456789") == 0 && steps(text).empty() ? "" : refusal;
        } catch (const CLI::ValidationError&) {
            return refusal;
        }
    };
    return {check, ""};
}

inline CLI::Validator whole_number(std::uint64_t lowest, std::uint64_t highest = UINT64_MAX) {
    // CLI11 alone reads "010" as eight, and rounds what is too large down to 2^64 - 1.
    const auto in_decimal = [](std::string& text) {
        std::uint64_t value = 0;
        const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        const bool whole = *stop == '\0' && error == std::errc{};
        text = std::to_string(value);
        return whole ? "" : text;
    };
    return number(fmt::format("a whole number from {} to {}", lowest, highest),
                  CLI::Validator(in_decimal, "") & CLI::Range(lowest, highest));
}

using Units = std::map<std::string, double>;

inline CLI::Validator in_seconds() {
    const Units units{{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    return number("a time above zero, such as 500ms, 10s, 5m or 8h",
                  CLI::AsNumberWithUnit(units) & CLI::Range(1e-12, 1e9));
}

/// Not AsSizeValue, which has no "1.5G". The result has six digits, hence the unit and the slack.
inline CLI::Validator in_mebibytes() {
    Units units;
    for (const std::string bytes : {"", "b", "ib"})
        units.insert({{"k" + bytes, 1.0 / 1024}, {"m" + bytes, 1}, {"g" + bytes, 1024}});
    using Parser = CLI::AsNumberWithUnit;
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): its values are flags.
    const auto flags = Parser::Options(Parser::CASE_INSENSITIVE | Parser::UNIT_REQUIRED);
    return number("a size from 16M to 1024G, such as 512M",
                  Parser(units, flags) & CLI::Range(16.0, 1048580.0));
}

inline CLI::Validator a_path() {
    return {[](const std::string& text) { return text.empty() ? "the path is empty" : ""; }, ""};
}

}  // namespace ruins::cli
