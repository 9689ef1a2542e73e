#include <ruins/solver.hpp>

#include "fuzz/cli/commands.hpp"
#include "fuzz/linux/files.hpp"
#include "fuzz/linux/terminal.hpp"
#include "fuzz/reader/reader.hpp"
#include "fuzz/report/drawing.hpp"
#include "fuzz/report/page.hpp"

namespace ruins::cli {
namespace {

using report::say;

/// Replaces an earlier page of ours, and nothing else.
void write_page(const Trace& options, const std::string& title, const Game& game,
                const report::Story& story) {
    const report::Language language = options.language;
    const std::string html =
        report::to_html({title,
                         {},
                         {{say(language, "Input", "입력"), to_text(game)},
                          {say(language, "Answer", "정답"), to_text(story.outcome)}},
                         {{say(language, "By the rules", "규칙대로 진행"), story}}},
                        language);
    const bool is_ours = system::fs::is_regular_file(system::fs::symlink_status(options.html)) &&
                         report::is_our_page(system::read_file(options.html, 1024));
    (is_ours ? system::replace_file : system::write_new_file)(options.html, html);
    system::note(say(language, "Wrote {}", "{} 파일을 만들었습니다.", options.html));
}

}  // namespace

ExitStatus run(const Trace& options) {
    harness::GameReader reader = harness::open_games(options.file, system::note);
    ExitStatus status = system::kNothingWrong;
    Game game;
    for (bool first = true; reader.next(game); first = false) {
        const std::string place = system::printable(reader.place(reader.line()));
        if (!first && !options.html.empty()) {
            system::note(place + ": note: the page shows only the first game.");
            break;
        }
        const report::Story story = report::tell(game, options.language);
        if (story.outcome.ending == Ending::kWallExhausted) status = system::kFoundSomething;
        if (options.html.empty())
            system::print(fmt::format(
                "{}{}: K = {}, M = {}\n\n{}", first ? "" : "\n", place, game.turn_limit,
                game.wall_size,
                report::draw_story(story, options.language, system::output_has_colour())));
        else
            write_page(options, place, game, story);
    }
    return status;
}

}  // namespace ruins::cli
