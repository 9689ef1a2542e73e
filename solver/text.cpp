#include "solver/text.hpp"

#include <ruins/solver.hpp>

#include <charconv>
#include <vector>

#include "solver/bitboard/playable.hpp"

namespace ruins::detail {
namespace {

/// Takes digits without a leading zero. Returns -1 if they are not there.
int take_number(std::string_view& text) {
    constexpr std::size_t kMaxDigits = 4;
    int value = 0;
    std::size_t length = 0;
    for (; length < std::min(text.size(), kMaxDigits); ++length) {
        if (text[length] < '0' || text[length] > '9') break;
        value = 10 * value + (text[length] - '0');
    }
    if (length == 0 || (length > 1 && text.front() == '0')) return -1;
    text.remove_prefix(length);
    return value;
}

bool take(std::string_view& text, char wanted) {
    if (!text.starts_with(wanted)) return false;
    text.remove_prefix(1);
    return true;
}

bool take_line_end(std::string_view& text, bool& exact) {
    if (take(text, '\n')) return true;
    exact = false;
    take(text, ' ');
    take(text, '\r');
    return take(text, '\n');
}

bool take_pieces(std::string_view& text, std::span<Piece> pieces) {
    if (pieces.empty()) return true;
    if (text.size() < 2 * pieces.size()) return false;
    const char* const line = text.data();
    text.remove_prefix(2 * pieces.size() - 1);

    // No early exit, so that the loop vectorises. Its last gap is the start of the line end.
    std::uint16_t spaces = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        spaces += static_cast<std::uint16_t>(line[2 * i + 1] == ' ');
        pieces[i] = static_cast<Piece>(line[2 * i] - '0');
    }
    return spaces == pieces.size() - (text.starts_with(' ') ? 0 : 1) && are_pieces(pieces);
}

void append_line(std::string& text, std::span<const Piece> pieces) {
    const std::size_t start = text.size();
    text.append(std::max<std::size_t>(1, 2 * pieces.size()), ' ');
    char* const line = &text[start];
    for (std::size_t i = 0; i < pieces.size(); ++i)
        line[2 * i] = static_cast<char>('0' + pieces[i]);
    text.back() = '\n';
}

/// Walks a text line by line, and knows which line to blame.
class Lines {
  public:
    explicit Lines(std::string_view text) : rest_(text) {}

    bool at_end() const { return rest_.empty(); }

    std::vector<std::string_view> next_words() {
        constexpr std::string_view kSpaces = " \t\r";
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
        ++number_;
        std::vector<std::string_view> words;
        for (std::size_t start = line.find_first_not_of(kSpaces); start < line.size();) {
            const std::size_t end = line.find_first_of(kSpaces, start);
            words.push_back(line.substr(start, end - start));
            start = line.find_first_not_of(kSpaces, end);
        }
        return words;
    }

    /// `word` as a number that `accepts`. Otherwise fails, saying that it is not `wanted`.
    int number(std::string_view word, bool (*accepts)(int), const char* wanted) const {
        constexpr std::size_t kLongestQuote = 24;
        int value = 0;
        const char* const end = word.data() + word.size();
        const auto [stop, error] = std::from_chars(word.data(), end, value);
        if (stop == end && error == std::errc{} && accepts(value)) return value;
        const bool quotable = word.size() <= kLongestQuote &&
                              std::ranges::all_of(word, [](char c) { return c > ' ' && c <= '~'; });
        fail(std::string(quotable ? word : "the text here") + " is not " + wanted);
    }

    void read_pieces(std::span<const std::string_view> words, std::span<Piece> pieces) const {
        for (std::size_t i = 0; i < pieces.size(); ++i)
            pieces[i] = static_cast<Piece>(number(words[i], is_piece, "a piece. Use 1 to 7."));
    }

    [[noreturn]] void fail(const std::string& cause) const { throw ParseError(number_, cause); }

  private:
    std::string_view rest_;
    int number_ = 0;
};

std::string count_of_pieces(std::size_t count) {
    return std::to_string(count) + (count == 1 ? " piece" : " pieces");
}

std::string wall_mismatch(std::size_t promised, std::size_t found) {
    const std::string mend = found > promised
                                 ? "remove the last " + std::to_string(found - promised)
                                 : "add " + std::to_string(promised - found) + " more";
    return "M is " + std::to_string(promised) + ", but the wall has " + count_of_pieces(found) +
           ". Set M to " + std::to_string(found) + ", or " + mend + ".";
}

}  // namespace

std::optional<CleanText> parse_clean(std::string_view text, Game& game) {
    std::string_view rest = text;
    bool exact = true;
    game.turn_limit = take_number(rest);
    game.wall_size = take(rest, ' ') ? take_number(rest) : -1;
    if (!is_turn_limit(game.turn_limit) || !is_wall_size(game.wall_size) ||
        !take_line_end(rest, exact))
        return std::nullopt;
    for (auto& row : game.board)
        if (!take_pieces(rest, row) || !take_line_end(rest, exact)) return std::nullopt;
    if (!take_pieces(rest, std::span(game.wall).first(game.wall_size)) ||
        !take_line_end(rest, exact))
        return std::nullopt;
    return CleanText{text.size() - rest.size(), exact};
}

void append_text(std::string& text, const Game& game) {
    text += std::to_string(game.turn_limit) + ' ' + std::to_string(game.wall_size) + '\n';
    for (const auto& row : game.board) append_line(text, row);
    append_line(text, game.wall_pieces());
}

void append_text(std::string& text, const Outcome& outcome) {
    constexpr int kWidestScore = sizeof("65535");
    std::array<char, kMaxTurns * kWidestScore> line;
    char* end = line.data();
    for (const std::uint16_t score : outcome.turn_scores()) {
        if (end != line.data()) *end++ = ' ';
        end = std::to_chars(end, end + kWidestScore - 1, score).ptr;
    }
    *end++ = '\n';
    text.append(line.data(), end - line.data());
}

}  // namespace ruins::detail

namespace ruins {

Game parse(std::string_view text) {
    detail::Lines lines(text);
    Game game;
    const auto header = lines.next_words();
    if (header.size() != 2) lines.fail("a game starts with two numbers, K and M.");
    game.turn_limit = lines.number(header[0], detail::is_turn_limit, "a valid K. Use 1 to 100.");
    game.wall_size = lines.number(header[1], detail::is_wall_size, "a valid M. Use 0 to 1000.");
    for (auto& row : game.board) {
        const auto words = lines.next_words();
        if (words.size() != row.size())
            lines.fail("this row has " + detail::count_of_pieces(words.size()) + ". It needs 5.");
        lines.read_pieces(words, row);
    }
    const auto wall = lines.next_words();
    if (std::ssize(wall) != game.wall_size)
        lines.fail(detail::wall_mismatch(game.wall_size, wall.size()));
    lines.read_pieces(wall, std::span(game.wall).first(game.wall_size));
    while (!lines.at_end())
        if (!lines.next_words().empty()) lines.fail("there is more text after the wall.");
    return game;
}

std::string to_text(const Game& game) {
    if (!detail::is_playable(game)) detail::refuse_unplayable();
    std::string text;
    detail::append_text(text, game);
    return text;
}

std::string to_text(const Outcome& outcome) {
    if (outcome.turns < 0 || outcome.turns > kMaxTurns)
        throw std::invalid_argument("an outcome has 0 to 100 turns");
    std::string text;
    detail::append_text(text, outcome);
    return text;
}

}  // namespace ruins
