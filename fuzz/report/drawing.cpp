#include "fuzz/report/drawing.hpp"

#include <fmt/format.h>

#include <utility>

#include "fuzz/base/text.hpp"
#include "fuzz/check/output_forms.hpp"

namespace ruins::report {
namespace {

using Colour = fmt::terminal_color;

constexpr int kSceneWidth = 25;
constexpr std::size_t kScenesInRow = 3;

std::string draw_row(const Scene& scene, int row, bool colour) {
    constexpr std::array kMarks{Colour::cyan, Colour::red, Colour::green};
    std::string text;
    for (int column = 0; column < kSide; ++column) {
        const int piece = scene.board[row][column];
        if ((scene.marked & detail::cell_at(row, column)) == 0)
            text += fmt::format(" {} ", piece);
        else
            text += in_bold(fmt::format("[{}]", piece), colour,
                            fg(kMarks[static_cast<int>(scene.kind)]));
    }
    return text.append(kSceneWidth - 3 * kSide, ' ');
}

std::string finish_line(const std::string& line) {
    return fmt::format("  {}\n", check::without_trailing_space(line));
}

/// Three tables, one for each angle, each laid out like the centres on the board.
std::string draw_scores(const Turn& turn, Translator say, bool colour) {
    std::string heading = fmt::format("{:8}", "");
    for (const int angle : {90, 180, 270})
        heading += fmt::format("{:^12}    ", fmt::format("{}°", angle));
    std::string text = finish_line(heading);
    text += finish_line(fmt::format("{0:8}{1}{1}{1}", say("column", "열"), "  2   3   4     "));
    for (int row = 1; row <= 3; ++row) {
        std::string line = fmt::format("{:8}", say("row {}", "{}행", row + 1));
        for (int rank = 0; rank < detail::kMoves; ++rank) {
            const detail::Move move = detail::move_of_rank(rank);
            if (move.row != row) continue;
            line += rank == turn.chosen ? in_bold(fmt::format("[{:2}]", turn.scores[rank]), colour,
                                                  fg(Colour::cyan))
                                        : fmt::format(" {:2} ", turn.scores[rank]);
            if (move.column == 3) line += "    ";
        }
        text += finish_line(line);
    }
    return text;
}

}  // namespace

std::string draw_scenes(std::span<const Scene> scenes, bool colour) {
    std::string text;
    while (!scenes.empty()) {
        std::array<std::string, 1 + kSide> lines;
        const auto shown = scenes.first(std::min(scenes.size(), kScenesInRow));
        for (const Scene& scene : shown) {
            lines[0] += fmt::format("{:{}}", scene.caption, kSceneWidth);
            for (int row = 0; row < kSide; ++row) lines[1 + row] += draw_row(scene, row, colour);
        }
        for (const std::string& line : lines) text += finish_line(line);
        text += '\n';
        scenes = scenes.subspan(shown.size());
    }
    return text;
}

std::string draw_story(const Story& story, Translator say, bool colour) {
    std::string text;
    for (std::size_t i = 0; i < story.turns.size(); ++i) {
        const Turn& turn = story.turns[i];
        std::string title = say("Turn {}", "{}번째 턴", i + 1);
        if (std::cmp_less(i, story.outcome.turns))
            title += say(": {} points", ": {}점", story.outcome.scores[i]);
        text +=
            fmt::format("{}\n{}  {}\n\n{}", in_bold(title, colour), draw_scores(turn, say, colour),
                        turn.reason, draw_scenes(turn.scenes, colour));
    }
    return text + story.ending + '\n' + say("Answer: {}", "정답: {}", to_text(story.outcome));
}

}  // namespace ruins::report
