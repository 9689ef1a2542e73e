#include "fuzz/reader/line_scan.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "fuzz/reader/decoder.hpp"
#include "solver/bitboard/playable.hpp"

namespace ruins::harness {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSeparators = " ,;|[](){}\"'`";
constexpr std::string_view kLabelEnds = ":=";
constexpr std::string_view kCommentMarks = "#/*%>";
constexpr std::string_view kTokenEnds = " ,;|[](){}\"'`:=#/*%>";

/// Nothing for a character that takes no room on a screen.
std::string ascii_for(char32_t code) {
    constexpr char32_t kFullWidthOffset = 0xFEE0;
    constexpr std::u32string_view kAlsoSpaces = U"\x1A\u3164、";  // DOS's end of file, a filler.
    const auto has = [&](UProperty property) { return u_hasBinaryProperty(code, property) != 0; };
    if (code >= U'！' && code <= U'～') code -= kFullWidthOffset;
    if (code >= ' ' && code <= '~') return {static_cast<char>(code)};
    if (has(UCHAR_WHITE_SPACE) || has(UCHAR_QUOTATION_MARK) ||
        kAlsoSpaces.find(code) < kAlsoSpaces.size())
        return " ";
    if (has(UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) return "";
    if (u_isdigit(code) != 0) return std::to_string(u_charDigitValue(code));
    if (code == U'−' || code == U'–') return "-";
    return code == U'→' || code == U'⇒' ? ">" : "?";
}

/// The length of the markup that `text` begins with, or 0. Games get copied out of web pages and
/// string literals.
std::size_t markup_length(std::string_view text) {
    for (const std::string_view markup : {"\\n", "\\r", "\\t", "&nbsp;"})
        if (text.starts_with(markup)) return markup.size();
    const std::size_t name = text.starts_with("</") ? 2 : 1;
    if (text[0] != '<' || text.size() <= name ||
        std::isalpha(static_cast<unsigned char>(text[name])) == 0)
        return 0;
    const std::size_t end = text.find_first_of("<>", name);
    return end < text.size() && text[end] == '>' ? end + 1 : 0;
}

/// What `line` stands for, in printable ASCII. Spaces of any kind, HTML tags and spelt-out line
/// ends become a space, and a letter of any other script becomes '?'.
std::string plain_line(std::string_view line) {
    std::string ascii;
    for (const char32_t code : characters_of(line)) ascii += ascii_for(code);
    std::string plain;
    for (std::size_t at = 0; at < ascii.size();) {
        const std::size_t markup = markup_length(std::string_view(ascii).substr(at));
        plain += markup > 0 ? ' ' : ascii[at];
        at += std::max<std::size_t>(markup, 1);
    }
    return plain;
}

bool is_one_of(char c, std::string_view set) { return set.find(c) != kNowhere; }

/// Pieces that are glued together, as in "7-6-7-6-7", count too, so that they cannot pass for text.
/// So do those parted by unknown characters, which have become question marks.
bool is_number(std::string_view token) {
    const auto is_digit = [](char c) { return is_one_of(c, kDigits); };
    if (token.find_first_not_of("1234567-._?") == kNowhere &&
        std::ranges::count_if(token, is_digit) >= kSide)
        return true;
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

/// The length of a leading "3:", "3)", "(3)" or "[3]", which numbers a line or a game; or 0.
std::size_t numbering_length(std::string_view line) {
    const std::size_t start = line.find_first_not_of(" ([");
    const std::size_t end = line.find_first_not_of(kDigits, start);
    if (end == start || end == kNowhere || !is_one_of(line[end], ":)]")) return 0;
    const std::string_view rest = line.substr(end + 1);
    const bool stands_alone = rest.find(line[end]) == kNowhere && rest.substr(0, 1) <= " ";
    return stands_alone ? end + 1 : 0;
}

/// A table of directions, which stands in nearly every solution that has a game in a comment.
bool are_directions(const std::vector<std::string>& numbers) {
    const auto count = [&](const char* number) { return std::ranges::count(numbers, number); };
    return numbers.size() >= 2 && count("-1") + count("0") + count("1") == std::ssize(numbers) &&
           (count("-1") > 0 || numbers.front() == "0" || count("0") > 1);
}

class Scanner {
  public:
    ScannedLine scan(std::string_view rest) && {
        const std::size_t numbering = numbering_length(rest);
        line_.has_text = numbering > 0;
        rest.remove_prefix(numbering);
        while (!rest.empty()) {
            const char first = rest.front();
            const std::size_t length = std::max<std::size_t>(1, rest.find_first_of(kTokenEnds));
            const std::string_view token = rest.substr(0, length);
            if (starts_remark(rest)) {
                line_.has_text = true;
                break;
            }
            in_parentheses_ |= first == '(';
            if (is_one_of(first, kLabelEnds) && in_words_) {
                end_label();
            } else if (is_one_of(first, kCommentMarks) || is_one_of(first, kLabelEnds)) {
                line_.has_text = true;
                if (line_.numbers.empty()) line_.marks += first;
            } else if (!is_one_of(first, kSeparators)) {
                take(token);
            }
            rest.remove_prefix(token.size());
        }
        if (are_directions(line_.numbers)) line_.has_text = line_.labelled = true;
        return std::move(line_);
    }

  private:
    /// After the numbers, a comment or an answer, as in "-> 17" or "(17)". A comment marker before
    /// them is how the game was saved.
    bool starts_remark(std::string_view rest) const {
        if (line_.numbers.empty()) return false;
        if (rest[0] == '=') return !in_words_;
        if (rest[0] == '(')
            return !in_parentheses_ && !in_words_ && rest.find_first_of("(,", 1) == kNowhere;
        return is_one_of(rest[0], "#>") || rest.starts_with("//") || rest.starts_with("/*");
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
        for (const std::string_view name : {"K", "M", "BOARD", "WALL"})
            if (std::ranges::equal(token, name, {}, toupper)) line_.names += name.front();
        line_.labelled |= line_.numbers.empty();
        word_after_number_ |= !line_.numbers.empty();
        if (!in_words_) numbers_before_word_ = line_.numbers.size();
        in_words_ = true;
    }

    /// Numbers within a label, as in "row 1:" or "int board[5][5] =", are not data.
    void end_label() {
        line_.numbers.resize(numbers_before_word_);
        line_.interrupted = in_words_ = word_after_number_ = false;
    }

    ScannedLine line_;
    bool in_words_ = false;  // Whether a word has come since the last label ended.
    bool word_after_number_ = false;
    bool in_parentheses_ = false;
    std::size_t numbers_before_word_ = 0;
};

}  // namespace

int value_of(const std::string& number) {
    int value = -1;
    const char* const end = number.data() + number.size();
    return std::from_chars(number.data(), end, value).ptr == end ? value : -1;
}

bool ScannedLine::holds_only_pieces() const {
    return std::ranges::all_of(numbers, detail::is_piece, value_of);
}

bool ScannedLine::is_whole_game() const {
    return numbers.size() >= kNumbersBeforeWall && !holds_only_pieces() &&
           std::cmp_equal(numbers.size() - kNumbersBeforeWall, value_of(numbers[1]));
}

bool ScannedLine::could_begin_board(bool after_words) const {
    const std::size_t count = numbers.size();
    const bool may_be_code = after_words && has_text && (interrupted || !holds_only_pieces());
    const bool fits = count == kSide || count >= kBoardNumbers;
    const bool is_broken_row = count > kHeaderNumbers && !labelled && !(after_words && has_text);
    return (fits || is_broken_row) && !may_be_code && !is_whole_game();
}

bool ScannedLine::could_continue(const ScannedLine& wall) const {
    return !labelled && holds_only_pieces() && marks.find_first_not_of(wall.marks) == kNowhere;
}

std::size_t ScannedLine::pieces() const {
    std::size_t count = 0;
    for (const std::string& number : numbers)
        if ((number.size() == 1 || number.size() >= kSide) &&
            number.find_first_of("089") == kNowhere)
            count += std::ranges::count_if(number, [](char c) { return c > '0' && c < '8'; });
    return count >= kSide ? count : 0;
}

bool ScannedLine::could_be_scores(std::size_t turn_limit, std::size_t first) const {
    const auto is_impossible = [](int score) {
        return score != 0 && (score < 3 || score > kMaxWall);
    };
    return numbers.size() <= first + turn_limit &&
           std::ranges::none_of(std::span(numbers).subspan(first), is_impossible, value_of);
}

ScannedLine scan_line(std::string_view line, bool& in_block) {
    const std::string plain = plain_line(line);
    const std::size_t closes = plain.find("*/");
    const bool is_inside = in_block && closes >= plain.find_first_of(kDigits);
    ScannedLine scanned = Scanner().scan(plain);
    if (is_inside) scanned.marks += '/';
    scanned.has_text |= is_inside;
    // With neither marker both are 0, as npos + 1 wraps round.
    const std::size_t opened = plain.rfind("/*") + 1;
    const std::size_t closed = plain.rfind("*/") + 1;
    if (opened != closed) in_block = opened > closed;
    return scanned;
}

}  // namespace ruins::harness
