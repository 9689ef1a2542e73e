#include "fuzz/report/agree_report.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/text.hpp"
#include "fuzz/check/output_text.hpp"
#include "fuzz/report/check_report.hpp"
#include "fuzz/report/drawing.hpp"
#include "fuzz/subject/walk.hpp"

namespace ruins::report {
namespace {

using harness::Step;

std::string describe(const Outcome& outcome) {
    constexpr std::array kEndings{"at the turn limit", "on a dead turn", "with the wall exhausted"};
    const auto ending = static_cast<std::size_t>(outcome.ending);
    return fmt::format("ends {}, printing \"{}\"",
                       ending < kEndings.size() ? kEndings[ending] : "without saying how",
                       check::line_of(outcome));
}

std::string describe(const Step& step) {
    if (step.is_move()) return "rotates " + report::describe(step.move);
    return fmt::format("takes {} pieces, and refills up to wall piece {}",
                       std::popcount(step.vanished), step.wall_used);
}

/// A range of situations on one line: how many of them were reached, and the rarest.
std::string range_row(const harness::Census& census, std::string_view name, int first, int end) {
    const auto games = std::span(&census[first], end - first);
    const auto reached = std::ssize(games) - std::ranges::count(games, 0U);
    return fmt::format("{:28}{:>11}", fmt::format("{} ({} of {})", name, reached, games.size()),
                       "≥ " + with_commas(std::ranges::min(games)));
}

/// For an external engine that told no steps.
std::string describe_scores(const harness::Disagreement& disagreement, const std::string& name,
                            int turn) {
    const std::string expected = "  expected: " + check::line_of(disagreement.expected.outcome);
    const char* const function = name_of(*disagreement.entry);
    const auto& fault = disagreement.fault;
    if (!fault)
        return fmt::format(
            "The first score from {} that differs is that of turn {}.\n\n{}\n  got:      {}\n",
            function, turn, expected, check::line_of(disagreement.got.outcome));
    const std::string errors =
        fault->errors.empty()
            ? ""
            : "Its standard error:\n" + printable_lines(abridged(fault->errors), "  ");
    return fmt::format("In {}, {} {}.\n{}\n{}\n", function, name, fault->what, errors, expected);
}

}  // namespace

std::string speed_table(const harness::Engines& engines, const harness::Tally& tally) {
    const auto speed = [&](std::size_t engine) { return tally.efforts[engine].turns_per_second(); };
    if (speed(0) == 0) return "";
    const auto row = [](std::string_view name, std::string_view turns, std::string_view ratio) {
        return fmt::format("  {:16}{:>13}{:>10}\n", name, turns, ratio);
    };
    std::string text = row("engine", "turns/s", "ratio");
    for (std::size_t engine = 0; engine < engines.size(); ++engine)
        text += row(printable(engines[engine].name),
                    with_commas(static_cast<std::uint64_t>(speed(engine))),
                    fmt::format("{:.{}f}×", speed(engine) / speed(0),
                                speed(engine) < speed(0) / 10 ? 4 : 1));
    return text;
}

std::string situation_table(const harness::Census& census, bool with_illegal) {
    using enum harness::Situation;
    std::vector<std::string> cells{range_row(census, "each move wins", kMoveWins, kDeadTurnTwo),
                                   range_row(census, "dead turns 2-10", kDeadTurnTwo, kMoveOfThree),
                                   range_row(census, "best move 3-25", kMoveOfThree, kLargestMove),
                                   range_row(census, "largest moves", kLargestMove, kBigMove)};
    for (int situation = 0; situation < (with_illegal ? kSituations : kLegalSituations);
         ++situation)
        if (situation < kMoveWins || situation >= kBigMove)
            cells.push_back(fmt::format("{:28}{:>11}", harness::situation_name(situation),
                                        with_commas(census[situation])));
    const std::size_t rows = (cells.size() + 1) / 2;
    std::string text = fmt::format("  {0:28}{1:>11}    {0:28}{1:>11}\n", "situation", "games");
    for (std::size_t row = 0; row < rows; ++row)
        text += "  " + cells[row] + (row + rows < cells.size() ? "    " + cells[row + rows] : "") +
                '\n';
    return text;
}

Difference first_difference(const harness::Disagreement& disagreement) {
    const auto& [expected, got] = std::tie(disagreement.expected, disagreement.got);
    if (disagreement.fault) return {0, 0, describe(expected.outcome), disagreement.fault->what, ""};
    if (disagreement.unobserved || expected.trace == got.trace) {
        const auto scores = expected.outcome.turn_scores();
        const auto same =
            std::ranges::mismatch(scores, got.outcome.turn_scores()).in1 - scores.begin();
        return {static_cast<int>(same) + 1, 0, describe(expected.outcome), describe(got.outcome),
                ""};
    }
    const std::size_t at =
        std::ranges::mismatch(expected.trace, got.trace).in1 - expected.trace.begin();
    const bool expected_has_wave = at < expected.trace.size() && !expected.trace[at].is_move();
    const auto& steps = expected_has_wave || at == got.trace.size() ? expected.trace : got.trace;
    const harness::Moment now = harness::walk({}, std::span(steps).first(at + 1), [](auto&&...) {});
    Difference difference{now.turn, now.wave, "", "", ""};
    std::vector<Scene> scenes;
    const auto tell_step = [&](const harness::Playthrough& played, const char* caption) {
        if (at == played.trace.size() && disagreement.entry && &played == &disagreement.got)
            return std::string("tells no such step");
        if (at == played.trace.size()) return describe(played.outcome);
        const Step& step = played.trace[at];
        scenes.push_back(
            {Scene::Kind::kRefill, detail::to_board(step.board), step.vanished, caption});
        return describe(step);
    };
    difference.expected = tell_step(expected, "expected after it");
    difference.got = tell_step(got, "got after it");
    difference.drawing = draw_scenes(scenes, false);
    return difference;
}

std::string describe(const harness::Disagreement& disagreement, const harness::Engines& engines) {
    const Difference difference = first_difference(disagreement);
    const std::string& oracle = engines.front().name;
    std::string other = printable(engines[disagreement.engine].name);
    if (disagreement.fault || (disagreement.entry && disagreement.unobserved))
        return describe_scores(disagreement, other, difference.turn);
    if (disagreement.unobserved) other += " (unobserved)";
    return fmt::format(
        "The first step that differs is in turn {}{}:\n  {} {}\n  {} {}\n\n{}"
        "  expected: {}\n  got:      {}\n",
        difference.turn, difference.wave > 0 ? fmt::format(", wave {}", difference.wave) : "",
        oracle, difference.expected, other, difference.got, difference.drawing,
        check::line_of(disagreement.expected.outcome), check::line_of(disagreement.got.outcome));
}

std::string lesson(const Game& game, const check::Naming& naming, bool colour) {
    constexpr Language kEnglish = Language::kEnglish;
    const Story right = tell(game, kEnglish);
    std::string text = "\nBy the rules:\n\n" + draw_story(right, kEnglish, colour);
    const auto& diagnosis = naming.diagnosis;
    if (!diagnosis)
        return text + (naming.cut_short ? "\nThe search for a known mistake was cut short.\n" : "");
    const check::Model& model = diagnosis->model;
    text +=
        '\n' + printable_lines(fmt::format("{}", fmt::join(advice_on(*diagnosis, kEnglish), "\n")));
    if (model.mistakes.empty() || !model.shows_on(game)) return text;
    return text +
           printable_lines(first_departure(right, tell(game, kEnglish, model.rules()), kEnglish));
}

std::string caveat(bool legal, bool changes_output) {
    if (!changes_output)
        return "No legal game was found on which this changes the printed answer.\n";
    return legal ? "" : "This game is not legal, and no legal one was found that shows this.\n";
}

}  // namespace ruins::report
