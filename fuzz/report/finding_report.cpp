#include "fuzz/report/finding_report.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/text.hpp"
#include "fuzz/games/construction.hpp"
#include "fuzz/report/check_report.hpp"
#include "fuzz/report/drawing.hpp"

namespace ruins::report {
namespace {

using harness::Finding;

bool is_disagreement(const Finding& finding) {
    return finding.conditions.test == "compare" && finding.evidence.fault.empty();
}

std::string describe_games(const Finding& finding) {
    constexpr std::size_t kMostShown = 2;
    const std::vector<Game> games = harness::games_of(finding.input);
    const std::string listing =
        games.size() > kMostShown ? "" : printable_lines(abridged(finding.input), "  ") + '\n';
    if (finding.tried == 0)
        return fmt::format(
            ". It was neither shrunk to the end nor tried again. Games saved: {}.\n\n{}",
            with_commas(games.size()), listing);
    if (finding.is_flaky())
        return fmt::format(
            ", but not every time that it is given the same games: {} times in {}. It may use "
            "chance, the clock, threads or unset memory.\n\n{}",
            finding.failed, finding.tried, listing);
    if (games.size() > 1 && finding.evidence.needs_history)
        return fmt::format(
            ", but only after other games. It keeps something from one game to the next: it fails "
            "on the last of {}.\n\n{}",
            with_commas(games.size()), listing);
    if (games.size() > 1)
        return fmt::format(", but only when {} games are played together.\n\n{}", games.size(),
                           listing);
    if (games.empty() || harness::numbers_in(games.front()) >= finding.origin.numbers)
        return ":\n\n" + listing;
    return fmt::format(". Shrunk from {} numbers to {}:\n\n{}", finding.origin.numbers,
                       harness::numbers_in(games.front()), listing);
}

std::string place_of(const harness::Evidence& evidence) {
    if (evidence.line == 0) return "";
    return evidence.file.empty() ? fmt::format(", at line {}", evidence.line)
                                 : fmt::format(", at {}:{}", evidence.file, evidence.line);
}

/// Of the catalogue's entries that play like it.
check::Model model_of(const harness::Evidence& evidence) {
    check::Model model;
    for (const reference::Mistake& mistake : reference::catalogue())
        if (std::ranges::count(evidence.mistakes, mistake.name) > 0)
            model.mistakes.push_back(&mistake);
    return model;
}

std::string caveats(const Finding& finding) {
    std::string text;
    if (finding.signature.kind == "timeout")
        text += "If it is only slow to start, give a longer --timeout.\n";
    if (!finding.conditions.function.empty() && line_with(finding.evidence.fault, {"SIGSEGV"}))
        text += "If it has large local arrays or deep recursion, try a higher `ulimit -s`.\n";
    if (finding.cut_short && finding.tried > 0)
        text += "Shrinking was cut short by the clock, so another machine may get another game.\n";
    const bool was_searched = !finding.cut_short && finding.tried > 0 && !finding.is_flaky() &&
                              harness::games_of(finding.input).size() == 1;
    if (!was_searched) return text + (finding.evidence.legal ? "" : "That game is not legal.\n");
    if (is_disagreement(finding) && !finding.evidence.shows_in_answer())
        return text + "No legal game was found on which this changes the printed answer.\n";
    if (finding.evidence.legal) return text;
    return text + "This game is not legal, and no legal one was found that shows this.\n";
}

}  // namespace

std::string headline(const Finding& finding) {
    const auto& [subject, kind, where] = finding.signature;
    if (is_disagreement(finding))
        return printable(subject + " disagrees with " + finding.conditions.oracle);
    if (kind == "law" || kind == "promise")
        return printable(fmt::format("{} breaks the {} {}", subject, kind, where));
    return printable(fmt::format("{} fails ({})", subject, kind));
}

std::string describe(const Finding& finding) {
    return describe_games(finding) + describe_failure(finding, true) + caveats(finding);
}

std::string describe_briefly(Finding finding) {
    finding.evidence.errors = abridged(finding.evidence.errors, 3);
    return describe(finding);
}

std::string describe_failure(const Finding& finding, bool with_boards) {
    const harness::Evidence& evidence = finding.evidence;
    const auto& [expected, got] = std::tie(evidence.expected, evidence.got);
    const std::string& name = finding.signature.subject;
    const std::string& function = finding.conditions.function;
    const bool steps_differ = !expected.board.empty() || !got.board.empty();
    std::string text;
    if (!evidence.fault.empty())
        text = fmt::format("{}{} {}{}.\n", function.empty() ? "" : "In " + function + ", ", name,
                           evidence.fault, place_of(evidence));
    else if (steps_differ || (is_disagreement(finding) && !evidence.shows_in_answer()))
        text = fmt::format("The first step that differs is in turn {}{}:\n  {} {}\n  {} {}\n",
                           evidence.turn,
                           evidence.wave > 0 ? fmt::format(", wave {}", evidence.wave) : "",
                           finding.conditions.oracle, expected.step, name, got.step);
    else if (evidence.turn > 0)
        text = fmt::format("The first score from {} that differs is that of turn {}.\n",
                           function.empty() ? name : function, evidence.turn);
    text = printable_lines(text);
    if (!evidence.errors.empty())
        text += "Its standard error:\n" + printable_lines(evidence.errors, "  ");
    if (expected.output.empty() && got.output.empty()) return text;
    text += '\n' + (with_boards ? draw_boards(evidence) : "");
    text += printable_lines("expected: " + expected.output, "  ");
    return evidence.fault.empty() ? text + printable_lines("got:      " + got.output, "  ") : text;
}

std::string describe_mistakes(const Finding& finding) {
    if (finding.evidence.mistakes.empty()) return "";
    return fmt::format("It plays like: {}. See `ruins list mistakes`.\n",
                       fmt::join(finding.evidence.mistakes, ", "));
}

std::string draw_boards(const harness::Evidence& evidence) {
    std::vector<Scene> scenes;
    const auto add = [&](const harness::Side& side, const char* caption) {
        if (side.board.size() == detail::kCells)
            scenes.push_back(
                {Scene::Kind::kRefill, harness::board_of(side.board), side.taken, caption});
    };
    add(evidence.expected, "expected after it");
    add(evidence.got, "got after it");
    return scenes.empty() ? "" : draw_scenes(scenes, false);
}

Page finding_page(const Finding& finding) {
    const std::vector<Game> games = harness::games_of(finding.input);
    Page page{headline(finding),
              {describe_mistakes(finding) + caveats(finding),
               "Step through the right play below, and mend the code. Then give this finding's "
               "finding.json to `ruins replay`."}};
    page.failure = describe_failure(finding, true);
    page.listings.push_back({"Input", abridged(finding.input, 28)});
    if (games.empty()) return page;
    const Game& game = games[std::min(finding.evidence.game, games.size() - 1)];
    page.plays = plays_of(game, model_of(finding.evidence), kEnglish);
    return page;
}

std::string where_saved(const Saved& saved, Translator say) {
    std::string text;
    if (!saved.file.empty() && !saved.replay.empty())
        text = say("\n  Saved: {}\n  Step through it: {}\n  Replay it: {}\n",
                   "\n  반례 파일: {}\n  단계별로 보기: {}\n  다시 실행: {}\n",
                   printable(saved.file), printable(saved.page), saved.replay);
    if (saved.kept.empty()) return text;
    return text + say("  Kept: {}\n", "  보관한 파일: {}\n", printable(saved.kept));
}

}  // namespace ruins::report
