#include <ruins/solver.hpp>

#include "fuzz/cli/commands.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/report/check_report.hpp"
#include "fuzz/report/drawing.hpp"
#include "fuzz/report/finding_report.hpp"

namespace ruins::cli {
namespace {

/// Replaces an earlier page of ours, and nothing else.
void write_page(const Trace& options, const report::Page& page) {
    const report::Translator say = options.say;
    const std::string html = report::to_html(page, say);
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

/// Shows one game, and says whether its wall lasts.
bool show(const Trace& options, const Game& game, const std::string& place) {
    const report::Translator say = options.say;
    const report::Story story = report::tell(game, say);
    if (options.html.empty())
        os::print(fmt::format("{}: K = {}, M = {}\n\n{}", place, game.turn_limit, game.wall_size,
                              report::draw_story(story, say, os::output_has_colour())));
    else
        write_page(options, {place,
                             {},
                             {{say("Input", "입력"), to_text(game)},
                              {say("Answer", "정답"), to_text(story.outcome)}},
                             report::plays_of(game, {}, say)});
    return story.outcome.ending != Ending::kWallExhausted;
}

}  // namespace

ExitStatus run(const Trace& options, const Stop& /*stop*/) {
    if (options.file.ends_with("finding.json")) {
        if (options.html.empty()) throw std::invalid_argument("a finding is drawn with --html.");
        write_page(options, report::finding_page(
                                harness::finding_from(os::read_file(options.file, SIZE_MAX))));
        return kNothingWrong;
    }
    ExitStatus status = kNothingWrong;
    bool first = true;
    harness::GameStream stream(os::game_files({options.file}), os::open_games);
    for (Game game; stream.next(game); first = false) {
        const std::string place = printable(stream.place(0));
        if (!first && !options.html.empty())
            return os::note(place + ": note: the page shows only the first game."), status;
        if (!first) os::print("\n");
        if (!show(options, game, place)) status = kFoundSomething;
    }
    return status;
}

}  // namespace ruins::cli
