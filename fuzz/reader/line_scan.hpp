// The numbers on a line, out of whatever people put around them.
#pragma once

#include <ruins/game.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace ruins::harness {

inline constexpr std::size_t kHeaderNumbers = 2;
inline constexpr std::size_t kBoardNumbers = kSide * kSide;
inline constexpr std::size_t kNumbersBeforeWall = kHeaderNumbers + kBoardNumbers;

/// -1 unless it is a whole number that fits.
int value_of(const std::string& number);

struct ScannedLine {
    /// In ASCII, as written: the strict parser says what is wrong with "-1" or "2.5".
    std::vector<std::string> numbers;
    /// The comment markers and arrows before the numbers.
    std::string marks;
    /// Its labels in order: K, M, B for the board and W for the wall.
    std::string names;
    bool has_text = false;     ///< Words or a comment marker were left out.
    bool labelled = false;     ///< Words stand before the numbers.
    bool interrupted = false;  ///< Words stand between them, as in a sentence or a mistyped row.

    bool is_commented() const { return marks.find_first_of("#/*%") != std::string::npos; }
    bool holds_only_pieces() const;

    /// More pieces than a header, a count or a title could have.
    bool is_run_of_pieces() const { return numbers.size() > kHeaderNumbers && holds_only_pieces(); }

    /// A line of pieces alone may be a wall whose second piece happens to fit.
    bool is_whole_game() const;

    /// Two lines with words among their numbers may well be code, so they take more convincing. A
    /// broken first row that is passed over for that is not lost: the rows below it are refused.
    bool could_begin_board(bool after_words) const;

    /// A marker that the wall lacks, as in "#2" or "=> 17", begins something else.
    bool could_continue(const ScannedLine& wall) const;

    /// Those on a line that looks like part of a game, with or without spaces between them.
    std::size_t pieces() const;

    /// Whether the numbers from `first` on could be what somebody printed for `turn_limit` turns.
    bool could_be_scores(std::size_t turn_limit, std::size_t first = 0) const;
};

/// `in_block` says whether the line begins within /* and */, and is set for the next line.
ScannedLine scan_line(std::string_view line, bool& in_block);

}  // namespace ruins::harness
