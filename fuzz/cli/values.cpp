#include "fuzz/cli/values.hpp"

#include <charconv>

#include "fuzz/linux/environment.hpp"

namespace ruins::cli {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
    throw std::invalid_argument(fmt::format("'{}' is not {}.", text, expected));
}

std::optional<std::uint64_t> whole_number(std::string_view text, std::uint64_t lowest,
                                          std::uint64_t highest = UINT64_MAX) {
    std::uint64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (stop != end || error != std::errc{} || value < lowest || value > highest)
        return std::nullopt;
    return value;
}

using Unit = std::pair<std::string_view, double>;

/// A number with one of `units`, in the base unit; 0 if it is not one.
double quantity(std::string_view text, std::initializer_list<Unit> units) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const char* const stop = std::from_chars(text.data(), end, value, std::chars_format::fixed).ptr;
    std::string unit(stop, end);
    for (char& c : unit) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    for (const auto& [name, factor] : units)
        if (unit == name) return value * factor;
    return 0;
}

}  // namespace

std::uint64_t parse_seed(std::string_view text) {
    if (const auto seed = whole_number(text, 0)) return *seed;
    refuse(text, "a whole number from 0 to 2^64 - 1");
}

std::uint64_t parse_count(std::string_view text) {
    if (const auto count = whole_number(text, 1)) return *count;
    refuse(text, "a whole number from 1 to 2^64 - 1");
}

int parse_jobs(std::string_view text) {
    if (const auto jobs = whole_number(text, 1, 1024)) return static_cast<int>(*jobs);
    refuse(text, "a whole number from 1 to 1024");
}

system::Seconds parse_duration(std::string_view text) {
    const double seconds =
        quantity(text, {{"ms", 1e-3}, {"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}});
    if (seconds > 0 && seconds < 1e9) return system::Seconds(seconds);
    refuse(text, "a time above zero, such as 500ms, 10s, 5m or 8h");
}

std::uint64_t parse_size(std::string_view text) {
    constexpr double kMega = 1 << 20;
    constexpr double kGiga = 1 << 30;
    const double bytes = quantity(text, {{"k", 1024},
                                         {"kb", 1024},
                                         {"kib", 1024},
                                         {"m", kMega},
                                         {"mb", kMega},
                                         {"mib", kMega},
                                         {"g", kGiga},
                                         {"gb", kGiga},
                                         {"gib", kGiga}});
    if (bytes >= 16 * kMega && bytes <= 1024 * kGiga) return static_cast<std::uint64_t>(bytes);
    refuse(text, "a size from 16M to 1024G, such as 512M");
}

Shard parse_shard(std::string_view text) {
    const std::size_t slash = text.find('/');
    const auto count = whole_number(text.substr(slash + 1), 1, UINT32_MAX);
    const auto index = whole_number(text.substr(0, slash), 0, count.value_or(0));
    if (slash == std::string_view::npos || !count || !index)
        refuse(text, "I/N with I from 0 to N - 1, or from 1 to N");
    return {*index % *count, *count};
}

std::string parse_path(std::string_view text) {
    if (text.empty()) refuse(text, "a path");
    return std::string(text);
}

report::Language parse_language(std::string_view text) {
    if (text == "en") return report::Language::kEnglish;
    if (text == "ko") return report::Language::kKorean;
    refuse(text, "en or ko");
}

report::Language language_of_locale() {
    for (const char* const variable : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
        const std::string locale = system::setting(variable);
        if (locale.empty()) continue;
        return parse_language(locale.substr(0, locale.find_first_of("_.-@")) == "ko" ? "ko" : "en");
    }
    return report::Language::kEnglish;
}

}  // namespace ruins::cli
