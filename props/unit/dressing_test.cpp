// The reader never misreads: games in any mix of forms give themselves, or a refusal.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "fuzz/base/errors.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/reader/reader.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::harness {
namespace {

using Lines = std::vector<std::string>;

Lines& operator+=(Lines& lines, const Lines& more) {
    lines.insert(lines.end(), more.begin(), more.end());
    return lines;
}

/// Writes games as people might. Some of its ways are the manual's, and must be read.
class Dresser {
  public:
    explicit Dresser(std::uint64_t seed) : random_(seed), tame_(seed % 2 == 0) {}

    bool is_tame() const { return tame_; }

    std::string dress(const Game& game, int number) {
        gap_ = wild(8) ? pick({"", "-", "_"}) : pick({" ", " ", ",", ", ", "\t", "\u00A0", " | "});
        // Without labels, a wall of 25 pieces may be refused as a second board.
        const bool named = random_.one_in(4) || (tame_ && game.wall_size == 25);
        const bool flat_board = random_.one_in(4);
        const std::string old_header =
            fmt::format("{} {}", game.turn_limit % 10 + 1, game.wall_size);
        Lines header{
            fmt::format("{}{} {}", named ? "K, M = " : "", game.turn_limit, game.wall_size)};
        if (random_.one_in(4)) header += commented({old_header});
        if (wild(8))
            header.insert(header.begin() + random_.below(2), pick({"", "was: "}) + old_header);

        std::vector<Piece> cells;
        for (const auto& row : game.board) cells.insert(cells.end(), row.begin(), row.end());
        Lines board = wrapped(cells, flat_board ? 25 : 5, named ? "board = " : "");
        // A wall in fives is a board's twin, and nothing but a label can tell which came first.
        const bool swapped = wild(4);
        const int width = random_.one_in(3) ? 6 + random_.below(19) : kMaxWall;
        Lines wall = wrapped(game.wall_pieces(), width, named ? "wall = " : "");
        if (swapped && (named || !flat_board || game.wall_size != 25)) std::swap(board, wall);

        Lines lines;
        if (random_.one_in(3))
            lines += {fmt::format("{} {}", pick({"Example", "예제", "// case"}), number), ""};
        lines += header;
        lines += board;
        if (random_.one_in(6))
            lines += commented(wrapped(Generator(number)(0).wall_pieces(), kMaxWall, ""));
        lines += wall;
        if (random_.one_in(3))
            lines +=
                {"", pick({"", "answer: ", fmt::format("#{} ", number)}) + to_text(play(game))};
        const std::string end = pick({"\n", "\r\n", " \n"});
        return fmt::format("{}{}", fmt::join(lines, end), end);
    }

  private:
    bool wild(int chances) { return !tame_ && random_.one_in(chances); }

    std::string pick(const Lines& choices) {
        return choices[random_.below(static_cast<int>(choices.size()))];
    }

    Lines wrapped(std::span<const Piece> pieces, std::size_t width,
                  const std::string& label) const {
        Lines lines;
        for (std::size_t first = 0; first < pieces.size(); first += width)
            lines.push_back(fmt::format(
                "{}{}", first == 0 ? label : "",
                fmt::join(pieces.subspan(first, std::min(width, pieces.size() - first)), gap_)));
        return lines;
    }

    Lines commented(const Lines& lines) {
        if (wild(4)) return {R"(""")", lines[0], R"(""")"};
        if (random_.one_in(3)) return {"/*", lines[0], "*/"};
        return {pick({"# ", "// ", "% "}) + lines[0]};
    }

    Random random_;
    bool tame_;
    std::string gap_;
};

TEST(Reader, GivesDressedGamesBackOrRefuses) {
    int refused = 0;
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        const std::vector<Game> games =
            Generator(seed, seed % 3 == 0 ? "tight-walls" : "uniform").first(1 + seed / 2 % 3);
        Dresser dresser(seed);
        std::string text;
        for (int i = 0; i < std::ssize(games); ++i) text += dresser.dress(games[i], i + 1);
        std::vector<Game> read;
        try {
            GameReader reader = games_in(text);
            for (Game game; reader.next(game);) read.push_back(game);
            ASSERT_EQ(read.size(), games.size()) << "seed " << seed << '\n' << text;
        } catch (const InputError& error) {
            ASSERT_FALSE(dresser.is_tame()) << "seed " << seed << ": " << error.what() << '\n'
                                            << text;
            ++refused;
        }
        ASSERT_LE(read.size(), games.size()) << "seed " << seed << '\n' << text;
        ASSERT_TRUE(std::equal(read.begin(), read.end(), games.begin())) << "seed " << seed << '\n'
                                                                         << text;
    }
    EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace ruins::harness
