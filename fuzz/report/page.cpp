#include "fuzz/report/page.hpp"

#include <mustache.hpp>

#include "fuzz/base/text.hpp"
#include "page_text.hpp"

namespace ruins::report {
namespace {

using kainjow::mustache::list;
using kainjow::mustache::object;

object cell(int number, bool marked) {
    return {{"text", std::to_string(number)}, {"marked", marked}};
}

const Scene* scene_at(const Page::Play& play, std::size_t turn, std::size_t index) {
    const auto& turns = play.story.turns;
    return turn < turns.size() && index < turns[turn].scenes.size() ? &turns[turn].scenes[index]
                                                                    : nullptr;
}

object pictures_of(const Scene& scene, const Turn& turn) {
    list cells;
    for (int row = 0; row < kSide; ++row)
        for (int column = 0; column < kSide; ++column)
            cells.emplace_back(
                cell(scene.board[row][column], (scene.marked & detail::cell_at(row, column)) != 0));
    list centres;
    for (int square = 0; square < detail::kSquares && scene.kind == Scene::Kind::kChoice;
         ++square) {
        list scores;
        for (int rank = square; rank < detail::kMoves; rank += detail::kSquares)
            scores.emplace_back(cell(turn.scores[rank], rank == turn.chosen));
        const detail::Move move = detail::quarter_turn_of(square);
        centres.emplace_back(object{
            {"centre", fmt::format("({},{})", move.row + 1, move.column + 1)}, {"scores", scores}});
    }
    return {{"caption", scene.caption},
            {"plain", scene.marked == 0},
            {"cells", cells},
            {"choice", !centres.empty()},
            {"centres", centres}};
}

object panel_of(const Page::Play& play, std::size_t number, std::size_t index, Translator say) {
    const auto& turns = play.story.turns;
    const Scene* const scene = scene_at(play, number, index);
    object panel = scene ? pictures_of(*scene, turns[number]) : object();
    const bool turn_ends = number < turns.size() && scene_at(play, number, index + 1) == nullptr;
    list remarks;
    if (number >= turns.size())
        remarks.emplace_back(say("The game is over.", "탐사가 끝났습니다."));
    if (scene && index == 0) remarks.emplace_back(turns[number].reason);
    if (turn_ends && turns[number].collected > 0)
        remarks.emplace_back(say("This turn took {} pieces.", "이 턴에 조각 {}개를 얻었습니다.",
                                 turns[number].collected));
    if (turn_ends && number + 1 == turns.size()) remarks.emplace_back(play.story.ending);
    panel.insert({{"label", play.label},
                  {"turn", say("turn {}", "{}번째 턴", number + 1)},
                  {"remarks", remarks}});
    return panel;
}

/// One frame for each scene that any play has, so that turns stay level with each other.
list frames_of(std::span<const Page::Play> plays, Translator say) {
    const auto any_has = [&](std::size_t turn, std::size_t index) {
        return std::ranges::any_of(plays, [&](auto& play) { return scene_at(play, turn, index); });
    };
    list frames;
    for (std::size_t turn = 0; any_has(turn, 0); ++turn) {
        for (std::size_t index = 0; any_has(turn, index); ++index) {
            const Scene* const first = scene_at(plays.front(), turn, index);
            const Scene* const last = scene_at(plays.back(), turn, index);
            list panels;
            for (const auto& play : plays) panels.emplace_back(panel_of(play, turn, index, say));
            frames.emplace_back(
                object{{"differs", first == nullptr || last == nullptr || *first != *last},
                       {"panels", panels}});
        }
    }
    return frames;
}

}  // namespace

std::string as_markup(const std::string& text) {
    const std::string lines = printable_lines(text);
    return kainjow::mustache::html_escape(lines.substr(0, lines.size() - 1));
}

std::string to_html(const Page& page, Translator say) {
    list listings;
    for (const auto& [label, text] : page.listings)
        listings.emplace_back(object{{"label", label}, {"text", text}});
    kainjow::mustache::mustache html(kPageTemplate);
    html.set_custom_escape(as_markup);
    return html.render(object{{"language", say("en", "ko")},
                              {"title", page.title},
                              {"paragraphs", list(page.paragraphs.begin(), page.paragraphs.end())},
                              {"failure", page.failure.empty() ? list() : list{page.failure}},
                              {"listings", listings},
                              {"back", say("Back", "이전")},
                              {"next", say("Next", "다음")},
                              {"step", say("Step", "단계")},
                              {"frames", frames_of(page.plays, say)}});
}

bool is_our_page(std::string_view start) {
    const std::string_view ours = kPageTemplate;
    return start.starts_with(ours.substr(0, ours.find('\n') + 1));
}

}  // namespace ruins::report
