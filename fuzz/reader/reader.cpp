#include "fuzz/reader/reader.hpp"

#include <fmt/ranges.h>
#include <ruins/solver.hpp>

#include <utility>

#include "fuzz/base/errors.hpp"
#include "reference/dfs_board.hpp"
#include "solver/bitboard/playable.hpp"
#include "solver/text.hpp"

namespace ruins::harness {
namespace {

constexpr int kLinesInGame = 1 + kSide + 1;
constexpr std::size_t kFewestInWall = 10;
constexpr int kMaxNotes = 20;

void append(ScannedLine& line, const ScannedLine& more) {
    line.numbers.insert(line.numbers.end(), more.numbers.begin(), more.numbers.end());
    line.names += more.names;
}

/// Moves the first `count` numbers of `line` to a line of their own.
auto split_front(auto& line, std::size_t count) {
    auto front = line;
    front.numbers.resize(std::min(count, line.numbers.size()));
    line.numbers.erase(line.numbers.begin(), line.numbers.begin() + front.numbers.size());
    return front;
}

}  // namespace

bool GameReader::next(Game& game) {
    for (;;) {
        if (ahead_.empty() && read_clean(game)) break;
        if (ahead_.empty() && !read_line()) {
            finish();
            return false;
        }
        if (ahead_.empty()) continue;
        if (starts_game()) {
            game = read_loose();
            break;
        }
        skip_stray_line();
    }
    refuse_rival_header(game);
    ++games_;
    last_game_ = game;
    most_turns_ = std::max<std::size_t>(most_turns_, game.turn_limit);
    gap_ = {};
    taken_.clear();
    return true;
}

bool GameReader::read_clean(Game& game) {
    std::optional<detail::CleanText> clean;
    const auto may_be_cut_short = [&] {
        constexpr std::size_t kLongestGame = 2 * (kNumbersBeforeWall + kMaxWall + kLinesInGame) + 8;
        const std::string_view text = source_.buffered();
        return text.size() < kLongestGame && std::ranges::count(text, '\n') < kLinesInGame;
    };
    while (!(clean = detail::parse_clean(source_.buffered(), game)))
        if (!may_be_cut_short() || !source_.read_more()) return false;
    game_line_ = source_.line_number() + 1;
    flaw_ = "";
    in_comment_ = in_block_;
    if (games_ == 0 && game_line_ > 1) flaw_ = "other lines stand before it";
    if (!clean->exact)
        flaw_ = source_.buffered().substr(0, clean->length).find('\r') == std::string_view::npos
                    ? "a line ends in a space"
                    : "its lines end in CRLF";
    if (source_.transcoded()) flaw_ = "it is not saved as plain ASCII";
    source_.skip(clean->length, kLinesInGame);
    return true;
}

/// Queues the next line if it has numbers. False at the end.
bool GameReader::read_line() {
    const std::optional<std::string_view> text = source_.next_line();
    if (!text) return false;
    const std::int64_t number = source_.line_number();
    gap_.bytes += text->size() + 1;
    if (gap_.bytes > kMaxBytesPerGame)
        source_.fail(number, "no game found in a whole MiB of text. Is this the right file?");
    if (text->starts_with(R"({\rtf)"))
        source_.fail(number, "this is rich text. Save it as plain text.");
    Line line{scan_line(*text, in_block_), number, last_numbers_line_ != number - 1};
    if (line.has_text && !std::exchange(gap_.text_noted, true))
        note(number, "skipped text that is not part of a game.");
    if (line.numbers.empty()) {
        if (line.names == "B" || line.names == "W") heading_ = line.names;
        return true;
    }
    line.names.insert(0, std::exchange(heading_, ""));
    line.is_plain = *text == fmt::format("{}", fmt::join(line.numbers, " "));
    last_numbers_line_ = number;
    ahead_.push_back(std::move(line));
    return true;
}

/// Past the end, a line without numbers.
const GameReader::Line& GameReader::peek(std::size_t ahead) {
    static const Line none;
    while (ahead_.size() <= ahead)
        if (!read_line()) return none;
    return ahead_[ahead];
}

GameReader::Line GameReader::take() {
    Line line = std::move(ahead_.front());
    ahead_.pop_front();
    if (line.interrupted)
        source_.fail(line.number, "there is text between these numbers. Remove it.");
    taken_.push_back(line);
    return line;
}

/// Drops the comments that stand `ahead`, if the game goes on below them. They may hold an old
/// header, row or wall, which must not be taken for the one that replaced it.
void GameReader::drop_comments(std::size_t ahead) {
    std::size_t end = ahead;
    while (end - ahead < kLinesInGame && peek(end).is_commented()) ++end;
    if (end == ahead || end - ahead == kLinesInGame || !peek(end).is_run_of_pieces()) return;
    note(ahead_[ahead].number, "skipped the numbers in this comment.");
    ahead_.erase(ahead_.begin() + ahead, ahead_.begin() + end);
}

/// How many lines of one number each begin a game here: K and M alone, or the board's pieces too.
std::size_t GameReader::lines_to_join() {
    std::size_t singles = 0;
    while (singles < kNumbersBeforeWall && count_at(singles) == 1 &&
           ahead_[singles].is_commented() == ahead_.front().is_commented())
        ++singles;
    if (singles == kHeaderNumbers && !ahead_.front().is_commented()) drop_comments(singles);
    // With a smaller M, any long column of pieces would pass for games.
    if (singles == kNumbersBeforeWall && !ahead_.front().labelled &&
        value_of(ahead_[1].numbers[0]) > kColours)
        return singles;
    const bool board_follows = count_at(singles) == kSide || count_at(singles) == kBoardNumbers;
    return singles == kHeaderNumbers && board_follows ? singles : 0;
}

/// A count, a title or an answer may look like `K M`, but no board follows it.
bool GameReader::starts_game() {
    if (count_at(0) == kHeaderNumbers && !ahead_.front().is_commented()) drop_comments(1);
    const Line& line = ahead_.front();
    const std::size_t count = line.numbers.size();
    const bool is_first_bare = games_ == 0 && !line.has_text;
    if (count == 1) return lines_to_join() > 0;
    if (count >= kNumbersBeforeWall)
        return line.is_whole_game() ||
               (count > most_turns_ && gap_.skipped.empty() && line.names != "W");
    if (count != kHeaderNumbers) return is_first_bare;
    if (line.interrupted) return false;
    const Line& after = peek(1);
    // "#1 17" and "#2 17 3" are the answers to numbered tests, unless a board goes on below.
    if (after.marks == "#" && after.could_be_scores(most_turns_, 1) &&
        (!peek(2).is_run_of_pieces() || !peek(3).is_run_of_pieces()))
        return false;
    return after.could_begin_board(line.labelled) ||
           (is_first_bare && count_at(1) != kHeaderNumbers);
}

/// Of a line outside any game: pieces that are too many to be anything but a broken one.
void GameReader::refuse_leftover_pieces(const Line& line) {
    const std::size_t count = line.numbers.size();
    const bool is_row = count == kSide && line.holds_only_pieces();
    gap_.rows_in_a_run = is_row ? gap_.rows_in_a_run + 1 : 0;
    if (gap_.rows_in_a_run == 3)
        source_.fail(line.number, "this looks like a board, but no `K M` line stands above it.");
    if (!line.could_be_scores(most_turns_, line.marks == "#" && count > 1 ? 1 : 0)) {
        // An old wall may lie in a comment. A whole board is too much even there.
        gap_.pieces +=
            std::min(line.pieces(), line.is_commented() ? kFewestInWall / kSide : SIZE_MAX);
        if (gap_.pieces >= kFewestInWall && (line.has_text || count <= kHeaderNumbers))
            source_.fail(line.number,
                         "these pieces belong to no game. Remove them, or write their game as `K "
                         "M`, five rows and the wall, with spaces between the pieces.");
    }
}

/// Passes over numbers outside any game, if they could be a title, a count or an answer.
void GameReader::skip_stray_line() {
    const Line line = std::move(ahead_.front());
    ahead_.pop_front();
    const std::size_t count = line.numbers.size();
    refuse_leftover_pieces(line);
    if (count <= kHeaderNumbers && !line.interrupted) gap_.skipped.push_back(line);
    if (line.labelled || line.interrupted) return;

    if (games_ == 0 && count == 1 && !line.has_text && gap_.pieces == 0 && !count_line_) {
        count_line_ = line;
        note(line.number, "took this number for the count of games.");
        return;
    }
    // Room for the expected answer, somebody's own, and the number of the next game.
    gap_.bare_numbers += count;
    const bool is_title = count == 1 || (count == kHeaderNumbers &&
                                         (games_ == 0 || value_of(line.numbers[0]) > kMaxTurns));
    const bool could_be_answer = (is_title || line.could_be_scores(most_turns_)) &&
                                 gap_.bare_numbers <= 2 * most_turns_ + kHeaderNumbers;
    if (!could_be_answer && !line.has_text)
        source_.fail(line.number, games_ == 0
                                      ? "expected `K M` here, or the count of games."
                                      : "these numbers are neither a game nor an answer. If they "
                                        "continue the wall above, raise M.");
    note(line.number, "skipped numbers that start no game. An answer, perhaps?");
}

/// Skipped numbers that would do as this game's `K M`, or its K, give it a second reading.
void GameReader::refuse_rival_header(const Game& game) const {
    for (const Line& line : gap_.skipped) {
        const int turn_limit = value_of(line.numbers.front());
        const bool fits = line.numbers.size() == 1
                              ? line.names == "K" && taken_.size() > 1 && taken_[0].names == "K"
                              : value_of(line.numbers.back()) == game.wall_size;
        const bool is_last_answer =
            games_ > 0 && fits &&
            to_text(play(last_game_)).starts_with(line.numbers.front() + ' ' + line.numbers.back());
        if (fits && turn_limit != game.turn_limit && detail::is_turn_limit(turn_limit) &&
            !is_last_answer && (in_comment_ || !line.is_commented()))
            source_.fail(line.number,
                         fmt::format("K may be {} as here, or {} as on line {}. Remove one.",
                                     turn_limit, game.turn_limit, game_line_));
    }
}

/// By its labels, or by its shape: the last 25 pieces stand as a board does, and the first do not.
bool GameReader::wall_comes_first(const std::vector<Line>& parts) const {
    std::string names;
    for (const Line& line : taken_) names += line.names;
    if (names.find('B') != std::string::npos && names.find('W') != std::string::npos)
        return names.find('W') < names.find('B');
    const auto is_row = [](const Line& line) { return line.numbers.size() == kSide; };
    const auto rows =
        std::ranges::find_if_not(taken_.rbegin(), taken_.rend(), is_row) - taken_.rbegin();
    if (rows < kSide && taken_.back().numbers.size() != kBoardNumbers) return false;
    const Line& last_board = taken_[taken_.size() - (rows < kSide ? 1 : kSide)];
    if (last_board.number == parts[1].number) return false;
    if (parts[1].number != parts[kSide].number)
        return last_board.follows_gap && !parts[2].follows_gap &&
               last_board.number != parts.back().number;
    return parts.back().joined;
}

Game GameReader::read_loose() {
    const std::size_t joined = lines_to_join();
    Line pending = take();
    for (std::size_t i = 1; i < joined; ++i) append(pending, take());
    game_line_ = pending.number;
    const std::string names = pending.names.substr(0, 2);
    if (names == "MK") source_.fail(game_line_, "M stands before K. Put K first.");
    if (names == "KK" || names == "MM")
        source_.fail(game_line_, names.substr(1) + " is given twice. Keep one.");
    in_comment_ = pending.is_commented();

    const bool holds_board = pending.numbers.size() >= kNumbersBeforeWall;
    std::vector<Line> parts{split_front(pending, holds_board ? kHeaderNumbers : SIZE_MAX)};
    read_board(parts, pending);
    const int wall_size = parts[0].numbers.size() > 1 ? value_of(parts[0].numbers[1]) : -1;
    if (pending.numbers.empty() && wall_size > 0) {
        if (count_at(0) == 0) return parse_parts(parts, "before its wall");
        pending = take_part();
    }
    parts.push_back(read_wall(std::move(pending), wall_size, value_of(parts[0].numbers[0])));
    if (wall_comes_first(parts))
        source_.fail(
            parts[1].number,
            "the wall may stand before the board here. Put the board first, as five rows.");
    flaw_ = flaw_of(parts);
    const Game game = parse_parts(parts);
    refuse_rival_order(game);
    return game;
}

/// Nothing but their order tells two unlabelled lines of 25 pieces apart.
void GameReader::refuse_rival_order(const Game& game) const {
    const auto is_bare_board = [](const Line& line) {
        return line.numbers.size() == kBoardNumbers && line.names.empty();
    };
    if (std::ranges::count_if(taken_, is_bare_board) != 2) return;
    Game swapped = game;
    for (std::size_t i = 0; i < kBoardNumbers; ++i)
        std::swap(swapped.board[i / kSide][i % kSide], swapped.wall[i]);
    const Outcome outcome = play(swapped);
    if (reference::find_relics(swapped.board).empty() && outcome.turns > 0 &&
        outcome.ending != Ending::kWallExhausted && swapped != game)
        source_.fail(taken_.back().number,
                     fmt::format("this may be the board too, as may line {}. Write the board as "
                                 "five rows.",
                                 taken_[taken_.size() - 2].number));
}

std::string_view GameReader::flaw_of(const std::vector<Line>& parts) const {
    if (std::ranges::any_of(parts, &Line::has_text)) return "there is text beside its numbers";
    if (std::ranges::adjacent_find(parts, {}, &Line::number) != parts.end() || parts.back().joined)
        return "it is not on seven lines";
    if (parts.back().number - game_line_ >= kLinesInGame)
        return "other lines stand between its lines";
    if (!std::ranges::all_of(parts, &Line::is_plain))
        return "its numbers are not parted by single spaces";
    return source_.line_was_ended()
               ? "other lines stand before it, or one does not end in a plain newline"
               : "its last line has no newline";
}

GameReader::Line GameReader::take_part() {
    if (!in_comment_) drop_comments(0);
    return take();
}

/// Takes five rows, from `pending` while it has numbers and otherwise from the next lines.
void GameReader::read_board(std::vector<Line>& parts, Line& pending) {
    for (int row = 0; row < kSide; ++row) {
        if (pending.numbers.empty()) {
            if (count_at(0) == 0)
                parse_parts(parts, row == 0 ? "before its board" : "in the middle of its board");
            pending = take_part();
            const bool holds_board = row == 0 && pending.numbers.size() >= kBoardNumbers;
            if (!holds_board) {
                parts.push_back(split_front(pending, SIZE_MAX));
                continue;
            }
        }
        parts.push_back(split_front(pending, kSide));
    }
}

/// The line that was taken for the wall may be an old one, or a second board, marked in a way that
/// we do not know. Then the true wall follows.
void GameReader::refuse_rival_wall(const Line& wall, int turn_limit) {
    const Line& next = peek(0);
    const bool is_alike = next.is_commented() == wall.is_commented() || in_comment_;
    const bool may_be_wall =
        is_alike && next.numbers.size() > kSide && next.is_run_of_pieces() &&
        !next.could_be_scores(turn_limit) &&
        (wall.follows_gap || in_comment_ || next.numbers.size() == wall.numbers.size());
    const auto refuse = [&](const char* part, const Line& here, const Line& other) {
        source_.fail(here.number, fmt::format("this may be the {} too, as may line {}. Keep one "
                                              "board and one wall.",
                                              part, other.number));
    };
    if (may_be_wall) refuse("wall", next, wall);
    const auto is_board = [](const Line& line) { return line.names.ends_with('B'); };
    const auto first = std::ranges::find_if(taken_, is_board);
    if (is_board(wall) && first->number != wall.number) refuse("board", wall, *first);
}

/// Extends a short wall with the lines of pieces directly below it. One that is wrapped or in a
/// comment goes on past its `size`, to be refused, unless what follows could be its answer.
GameReader::Line GameReader::read_wall(Line wall, std::int64_t size, int turn_limit) {
    std::int64_t last_line = wall.number;
    while (detail::is_wall_size(size) && std::ssize(wall.numbers) <= size) {
        const bool is_full = std::ssize(wall.numbers) == size;
        if (is_full && last_line == wall.number && !wall.is_commented()) break;
        const Line& more = peek(0);
        if (more.numbers.empty() || more.follows_gap || !more.could_continue(wall)) break;
        if (is_full && (!more.is_run_of_pieces() || more.could_be_scores(turn_limit))) break;
        last_line = more.number;
        append(wall, take());
    }
    refuse_rival_wall(wall, turn_limit);
    wall.joined = last_line != wall.number;
    if (wall.joined)
        note(wall.number,
             fmt::format("joined lines {} to {} into one wall.", wall.number, last_line));
    return wall;
}

/// A mistake in the parts comes before the complaint that the game is cut short `where_cut`.
Game GameReader::parse_parts(const std::vector<Line>& parts, std::string_view where_cut) const {
    std::string text;
    for (const Line& part : parts) text += fmt::format("{}\n", fmt::join(part.numbers, " "));
    try {
        return parse(text);
    } catch (const ParseError& error) {
        if (error.line() <= std::ssize(parts))
            source_.fail(parts[error.line() - 1].number, error.what());
        source_.fail(parts.back().number, fmt::format("game {} ends {}.", games_ + 1, where_cut));
    }
}

void GameReader::finish() {
    if (games_ == 0)
        source_.fail(std::max<std::int64_t>(1, source_.line_number()),
                     "no game found. A game is `K M`, five rows of five pieces, and the wall.");
    if (!count_line_ || value_of(count_line_->numbers[0]) == games_) return;
    const std::string mismatch = fmt::format("the count of games is {:.24}, but the text holds {}.",
                                             count_line_->numbers[0], games_);
    if (value_of(count_line_->numbers[0]) > games_) source_.fail(count_line_->number, mismatch);
    notes_ = 0;
    note(count_line_->number, mismatch);
}

void GameReader::note(std::int64_t line, std::string_view text) {
    if (notes_ > kMaxNotes) return;
    if (++notes_ > kMaxNotes) text = "more text is skipped or joined from here on, without notes.";
    note_(fmt::format("{}:{}: note: {}", name(), line, text));
}

GameReader games_in(std::string_view text, GameReader::Note note, std::size_t block_size) {
    const auto read = [text, block_size](std::span<char> block) mutable {
        const std::size_t count = text.copy(block.data(), std::min(block.size(), block_size));
        text.remove_prefix(count);
        return count;
    };
    return {LineSource("<text>", read), std::move(note)};
}

}  // namespace ruins::harness
