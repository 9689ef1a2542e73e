// The one reader of games that every command uses. It finds the seven lines of each game in text as
// people save it, and leaves judging them to the library's strict parse().
#pragma once

#include <ruins/game.hpp>

#include <deque>
#include <vector>

#include "fuzz/reader/line_scan.hpp"
#include "fuzz/reader/line_source.hpp"

namespace ruins::harness {

class GameReader {
  public:
    using Note = std::function<void(const std::string&)>;

    /// The most text that one game, with all that stands before it, may take.
    static constexpr std::size_t kMaxBytesPerGame = 1 << 20;

    GameReader(LineSource source, Note note) : source_(std::move(source)), note_(std::move(note)) {}

    /// False at the end. Throws InputError, also if the input holds no game at all.
    bool next(Game& game);

    /// The first line of the last game read.
    std::int64_t line() const { return game_line_; }
    const std::string& name() const { return source_.name(); }

    /// How that game departs from the exact contest layout; empty if it does not.
    std::string_view flaw() const { return flaw_; }

  private:
    struct Line : ScannedLine {
        std::int64_t number = 0;
        bool follows_gap = false;  ///< The line before it has no numbers.
        bool is_plain = false;     ///< It is its numbers, with single spaces.
        bool joined = false;       ///< It holds the numbers of later lines too.
    };

    bool read_clean(Game& game);
    bool read_line();
    const Line& peek(std::size_t ahead);
    std::size_t count_at(std::size_t ahead) { return peek(ahead).numbers.size(); }
    Line take();

    void drop_comments(std::size_t ahead);
    std::size_t lines_to_join();
    bool starts_game();
    void refuse_leftover_pieces(const Line& line);
    void skip_stray_line();
    void refuse_rival_header(const Game& game) const;
    bool wall_comes_first(const std::vector<Line>& parts) const;
    Game read_loose();
    void refuse_rival_order(const Game& game) const;
    std::string_view flaw_of(const std::vector<Line>& parts) const;
    Line take_part();
    void read_board(std::vector<Line>& parts, Line& pending);
    void refuse_rival_wall(const Line& wall, int turn_limit);
    Line read_wall(Line wall, std::int64_t size, int turn_limit);
    Game parse_parts(const std::vector<Line>& parts, std::string_view where_cut = "") const;

    void finish();
    void note(std::int64_t line, std::string_view text);

    /// What has been passed over since the last game.
    struct Gap {
        std::size_t bytes = 0;
        std::size_t bare_numbers = 0;
        std::size_t pieces = 0;
        std::vector<Line> skipped;  ///< Those short enough to be a header.
        int rows_in_a_run = 0;
        bool text_noted = false;
    };

    LineSource source_;
    Note note_;
    std::deque<Line> ahead_;   // Lines with numbers, read but not yet taken.
    std::vector<Line> taken_;  // For the game being read.
    std::string heading_;      // The name of a part, on a line of its own.
    std::int64_t last_numbers_line_ = 0;
    Gap gap_;
    std::int64_t games_ = 0;
    std::int64_t game_line_ = 0;
    Game last_game_;
    std::size_t most_turns_ = 0;  // The largest K so far.
    std::optional<Line> count_line_;
    int notes_ = 0;
    std::string_view flaw_;
    bool in_block_ = false;
    bool in_comment_ = false;  // Whether the game being read is itself commented out.
};

/// Reads `text`, which must outlive the reader.
GameReader games_in(
    std::string_view text, GameReader::Note note = [](const std::string&) {},
    std::size_t block_size = SIZE_MAX);

}  // namespace ruins::harness
