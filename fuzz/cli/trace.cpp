#include <ruins/solver.hpp>

#include "fuzz/cli/commands.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/report/drawing.hpp"
#include "fuzz/report/page.hpp"

namespace ruins::cli {
namespace {

/// Replaces an earlier page of ours, and nothing else.
void write_page(const Trace& options, const std::string& title, const Game& game,
                const report::Story& story) {
    const report::Translator say = options.say;
    const std::string html = report::to_html(
        {title,
         {},
         {{say("Input", "입력"), to_text(game)}, {say("Answer", "정답"), to_text(story.outcome)}},
         {{say("By the rules", "규칙대로 진행"), story}}},
        say);
    if (options.html == "-") {
        os::print(html);
        return;
    }
    const bool is_ours = os::fs::is_regular_file(os::fs::symlink_status(options.html)) &&
                         report::is_our_page(os::read_file(options.html, 1024));
    if (is_ours)
        os::replace_file(options.html, html);
    else
        os::write_new_file(options.html, html);
    os::note(say("Wrote {}", "{} 파일을 만들었습니다.", options.html));
}

}  // namespace

ExitStatus run(const Trace& options, const Stop& /*stop*/) {
    harness::GameReader reader = os::open_games(options.file);
    ExitStatus status = kNothingWrong;
    Game game;
    for (bool first = true; reader.next(game); first = false) {
        const std::string place = printable(fmt::format("{}:{}", reader.name(), reader.line()));
        if (!first && !options.html.empty()) {
            os::note(place + ": note: the page shows only the first game.");
            break;
        }
        const report::Story story = report::tell(game, options.say);
        if (story.outcome.ending == Ending::kWallExhausted) status = kFoundSomething;
        if (options.html.empty())
            os::print(fmt::format("{}{}: K = {}, M = {}\n\n{}", first ? "" : "\n", place,
                                  game.turn_limit, game.wall_size,
                                  report::draw_story(story, options.say, os::output_has_colour())));
        else
            write_page(options, place, game, story);
    }
    return status;
}

}  // namespace ruins::cli
