#include "fuzz/report/page.hpp"

#include "fuzz/base/text.hpp"
#include "page_script.hpp"
#include "page_style.hpp"

namespace ruins::report {
namespace {

constexpr std::string_view kOpening = "<!doctype html><!-- written by ruins -->\n";

std::string escaped(std::string_view text) {
    std::string html;
    for (const char c : printable_lines(text)) {
        if (std::string_view("<>&\"'").find(c) == std::string_view::npos)
            html += c;
        else
            html += fmt::format("&#{};", int{c});
    }
    if (!html.empty()) html.pop_back();
    return html;
}

std::string board_html(const Scene& scene) {
    std::string html =
        scene.marked == 0 ? R"(<div class="board plain">)" : R"(<div class="board">)";
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            const bool marked = (scene.marked & detail::cell_at(row, column)) != 0;
            html += fmt::format(R"(<b class="p{0}{1}">{0}</b>)", scene.board[row][column],
                                marked ? " marked" : "");
        }
    }
    return html + "</div>";
}

std::string scores_html(const Turn& turn) {
    constexpr int kCentres = 9;
    std::string html = "<table><tr><th><th>90°<th>180°<th>270°";
    for (int centre = 0; centre < kCentres; ++centre) {
        const detail::Move move = detail::quarter_turn_of(centre);
        html += fmt::format("<tr><th>({},{})", move.row + 1, move.column + 1);
        for (int rank = centre; rank < detail::kMoves; rank += kCentres)
            html += fmt::format("<td{}>{}", rank == turn.chosen ? R"( class="chosen")" : "",
                                turn.scores[rank]);
    }
    return html + "</table>";
}

const Scene* scene_at(const Story& story, std::size_t turn, std::size_t index) {
    const bool exists = turn < story.turns.size() && index < story.turns[turn].scenes.size();
    return exists ? &story.turns[turn].scenes[index] : nullptr;
}

std::string panel_html(const Page::Play& play, std::size_t number, std::size_t index,
                       Language language) {
    const Story& story = play.story;
    std::string html = fmt::format(R"(<div class="play"><h2>{} · {}</h2>)", escaped(play.label),
                                   say(language, "turn {}", "{}번째 턴", number + 1));
    if (number >= story.turns.size())
        return html + say(language, "<p>The game is over.</div>", "<p>탐사가 끝났습니다.</div>");
    const Turn& turn = story.turns[number];
    const Scene* const scene = scene_at(story, number, index);
    if (scene)
        html +=
            fmt::format(R"(<h3>{}</h3><div class="pictures">{}{}</div>)", escaped(scene->caption),
                        board_html(*scene), index == 0 ? scores_html(turn) : "");
    if (index == 0) html += "<p>" + escaped(turn.reason);
    if (index + 1 >= turn.scenes.size()) {
        if (turn.collected > 0)
            html += say(language, "<p>This turn took {} pieces.",
                        "<p>이 턴에 조각 {}개를 얻었습니다.", turn.collected);
        if (number + 1 == story.turns.size()) html += "<p>" + escaped(story.ending);
    }
    return html + "</div>";
}

/// One frame for each scene that any play has, so that turns stay level with each other.
std::string frames_html(std::span<const Page::Play> plays, Language language) {
    const auto any_has = [&](std::size_t turn, std::size_t index) {
        return std::ranges::any_of(
            plays, [&](const Page::Play& play) { return scene_at(play.story, turn, index); });
    };
    std::string html;
    for (std::size_t turn = 0; any_has(turn, 0); ++turn) {
        for (std::size_t index = 0; any_has(turn, index); ++index) {
            const Scene* const first = scene_at(plays.front().story, turn, index);
            const Scene* const last = scene_at(plays.back().story, turn, index);
            const bool same = first != nullptr && last != nullptr && *first == *last;
            html += fmt::format(R"(<section class="frame row{}">)", same ? "" : " differs");
            for (const Page::Play& play : plays) html += panel_html(play, turn, index, language);
            html += "</section>\n";
        }
    }
    return html;
}

}  // namespace

std::string to_html(const Page& page, Language language) {
    std::string html = fmt::format(
        R"({0}<html lang="{1}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{2}</title><style>{3}</style><body><h1>{2}</h1>
)",
        kOpening, say(language, "en", "ko"), escaped(page.title), kPageStyle);
    for (const std::string& paragraph : page.paragraphs)
        html += "<p>" + escaped(paragraph) + "</p>\n";
    html += R"(<div class="row">)";
    for (const auto& [label, text] : page.listings)
        html += fmt::format("<div><h2>{}</h2><pre>\n{}</pre></div>", escaped(label), escaped(text));
    return html + fmt::format(R"(</div>
<nav><button id="previous">← {}</button><button id="next">{} →</button>
<input id="position" type="range" min="0" value="0" aria-label="{}"><span id="counter"></span></nav>
{}<script>{}</script></body></html>
)",
                              say(language, "Back", "이전"), say(language, "Next", "다음"),
                              say(language, "Step", "단계"), frames_html(page.plays, language),
                              kPageScript);
}

bool is_our_page(std::string_view start) { return start.starts_with(kOpening); }

}  // namespace ruins::report
