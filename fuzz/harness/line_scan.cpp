#include "fuzz/harness/line_scan.hpp"

#include <algorithm>

#include "fuzz/system/unicode.hpp"

namespace ruins::harness {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSeparators = " ,;|[](){}\"'`";
constexpr std::string_view kLabelEnds = ":=";
constexpr std::string_view kCommentMarks = "#/*%>";
constexpr std::string_view kTokenEnds = " ,;|[](){}\"'`:=#/*%>";

bool is_one_of(char c, std::string_view set) { return set.find(c) != kNowhere; }

bool is_space(char32_t code) {
    constexpr char32_t kDosEndOfFile = 0x1A;
    return code == '\t' || code == '\v' || code == '\f' || code == kDosEndOfFile || code == 0xA0 ||
           code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F ||
           code == 0x205F || code == 0x3000 || code == 0x3164;
}

/// What a character stands for in ASCII. A letter of any other script becomes '?'.
char ascii_for(char32_t code) {
    constexpr char32_t kFullWidthOffset = 0xFEE0;
    const bool is_curly_quote = code >= 0x2018 && code <= 0x201F;
    if (is_space(code) || is_curly_quote || code == U'、') return ' ';
    if (code == U'−' || code == U'–') return '-';
    if (code >= U'！' && code <= U'～') return static_cast<char>(code - kFullWidthOffset);
    return code >= ' ' && code <= '~' ? static_cast<char>(code) : '?';
}

std::string to_ascii(std::string_view line) {
    std::string ascii;
    while (!line.empty()) {
        // A game copied out of a string literal has its line ends spelled out.
        if (line.size() >= 2 && line[0] == '\\' && is_one_of(line[1], "nrt")) {
            ascii += ' ';
            line.remove_prefix(2);
            continue;
        }
        const system::Character character = system::first_character(line);
        if (!system::is_invisible(character.code)) ascii += ascii_for(character.code);
        line.remove_prefix(character.length);
    }
    return ascii;
}

bool is_number(std::string_view token) {
    if (token.starts_with('-') || token.starts_with('+')) token.remove_prefix(1);
    return !token.empty() && is_one_of(token.front(), kDigits) &&
           is_one_of(token.back(), kDigits) && token.find_first_not_of("0123456789.") == kNowhere &&
           std::ranges::count(token, '.') <= 1;
}

/// Without a plus sign, or the ".0" that a spreadsheet adds. Not ".000", which may be thousands.
std::string plain_number(std::string_view token) {
    if (token.starts_with('+')) token.remove_prefix(1);
    for (const std::string_view zeros : {".0", ".00"})
        if (token.ends_with(zeros)) token.remove_suffix(zeros.size());
    return std::string(token);
}

class Scanner {
  public:
    ScannedLine scan(std::string_view rest) && {
        while (!rest.empty()) {
            const char first = rest.front();
            const std::size_t length = std::max<std::size_t>(1, rest.find_first_of(kTokenEnds));
            const std::string_view token = rest.substr(0, length);
            if (is_one_of(first, kLabelEnds)) {
                end_label();
            } else if (is_one_of(first, kCommentMarks)) {
                line_.has_text = true;
                if (starts_remark(rest)) break;
            } else if (!is_one_of(first, kSeparators)) {
                take(token);
            }
            rest.remove_prefix(token.size());
        }
        return std::move(line_);
    }

  private:
    /// A comment after the numbers is a remark. One before them is how the game was saved.
    bool starts_remark(std::string_view rest) const {
        return !line_.numbers.empty() &&
               (rest.starts_with('#') || rest.starts_with("//") || rest.starts_with("/*"));
    }

    void take(std::string_view token) {
        if (is_number(token)) {
            line_.interrupted |= word_after_number_;
            line_.numbers.push_back(plain_number(token));
            return;
        }
        line_.has_text = true;
        const bool is_bullet = token.find_first_not_of("-+.\\") == kNowhere;
        if (is_bullet) return;
        line_.labelled |= line_.numbers.empty();
        word_after_number_ |= !line_.numbers.empty();
        if (!in_words_) numbers_before_word_ = line_.numbers.size();
        in_words_ = true;
    }

    /// Numbers within a label, as in "row 1:" or "int board[5][5] =", are not data.
    void end_label() {
        line_.has_text = true;
        if (!in_words_) return;
        line_.numbers.resize(numbers_before_word_);
        line_.interrupted = in_words_ = word_after_number_ = false;
    }

    ScannedLine line_;
    bool in_words_ = false;  // Whether a word has come since the last label ended.
    bool word_after_number_ = false;
    std::size_t numbers_before_word_ = 0;
};

}  // namespace

ScannedLine scan_line(std::string_view line) { return Scanner().scan(to_ascii(line)); }

}  // namespace ruins::harness
