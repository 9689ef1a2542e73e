#include "fuzz/report/check_report.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "fuzz/base/text.hpp"

namespace ruins::report {
namespace {

using check::Attempt;
using check::CheckResult;
using check::Verdict;

std::string describe_verdict(const CheckResult& result, const check::CheckPlan& plan,
                             Translator say) {
    if (result.verdict == Verdict::kCompileError)
        return say("It does not compile.", "컴파일되지 않습니다.");
    if (result.verdict == Verdict::kNondeterministic)
        return say("It answers the same game differently when run again.",
                   "같은 게임인데 실행할 때마다 결과가 다릅니다.");
    if (result.counterexample && result.verdict != Verdict::kMemoryError)
        return describe(*result.counterexample, plan.limits, say);
    if (result.games == 0) return say("No game was finished.", "끝난 게임이 없습니다.");
    std::string text =
        result.games == 1
            ? say("It gave the right answer on the one game.", "게임 하나를 맞혔습니다.")
            : say("It gave the right answer on all {} games, in {:.1f} s.",
                  "게임 {}개를 모두 맞혔습니다({:.1f}초).", with_commas(result.games),
                  result.search_took.count());
    if (result.counterexample)
        return text + ' ' + describe(*result.counterexample, plan.limits, say);
    if (result.games < games_due(plan) && !plan.own_games.empty())
        text += say(" The other {} of your games were not played.",
                    " 나머지 게임 {}개는 실행하지 않았습니다.", games_due(plan) - result.games);
    else if (result.games < games_due(plan))
        text +=
            say(" That is too few to clear it: a full check plays at least {}.",
                " 맞는 풀이라고 하기에는 적습니다. 전체 검사는 {}개 이상입니다.", games_due(plan));
    text += say("\nIts slowest run took {:.0f} ms, and none took over {} MiB.",
                "\n가장 느린 실행은 {:.0f} ms였고, 메모리는 {} MiB 이하였습니다.",
                std::ceil(1000 * result.slowest_run.count()), (result.most_memory >> 20) + 1);
    if (result.sanitized_games > 0)
        text += say(" It also finished {} games under the sanitizers.",
                    " 새니타이저를 켜고도 게임 {}개를 마쳤습니다.", result.sanitized_games);
    return text;
}

void add_cause(Page& page, const CheckResult& result, const check::CheckPlan& plan,
               Translator say) {
    const check::Cause& cause = result.cause;
    const Attempt& attempt = *result.counterexample;
    const auto add = [&](std::string paragraph) {
        page.paragraphs.push_back(std::move(paragraph));
    };
    if (attempt.verdict == Verdict::kWrongAnswer && !attempt.run.written_file.empty()) {
        add(say("It writes to the file {}. Print to standard output instead.",
                "{} 파일에 출력합니다. 표준 출력으로 출력하세요.",
                printable(attempt.run.written_file)));
        return;
    }
    if (result.needs_more_stack) {
        add(say("It runs out of stack: with more of it, it finishes this game.",
                "스택이 모자랍니다. 스택을 늘리면 이 게임을 끝냅니다."));
        return;
    }
    if (cause.diagnosis) {
        std::ranges::for_each(advice_on(*cause.diagnosis, attempt.game, say), add);
        page.plays = plays_of(attempt.game, cause.diagnosis->model, say);
    }
    if (cause.has_no_name)
        add(say("No known mistake explains its scores.",
                "알려진 실수 가운데 이 점수를 설명하는 것은 없습니다."));
    for (const check::Observation& observation : cause.observations)
        add(say("{0}", "{1}", observation.summary, observation.korean));
    if (cause.placement) std::ranges::for_each(describe(*cause.placement, say), add);
    if (const auto turn = check::first_wrong_turn(attempt);
        turn && attempt.game.turn_limit > 1 && !cause.diagnosis)
        add(say("The first score that differs is that of turn {}.",
                "{}번째 턴의 점수부터 다릅니다.", *turn));
    if (result.needs_short_wall)
        add(say("This wall is long enough, yet with a longer one it passed.",
                "이 벽면으로 충분한데도, 벽면이 더 길 때에만 통과했습니다."));
    if (cause.placement && !cause.stages.empty()) add(where_to_look(cause.stages, say));
    if (!plan.own_games.empty())
        add(say("Only your games were played, so the cause was not searched for.",
                "주어진 게임만 실행했으므로 원인은 찾아보지 않았습니다."));
    else if (result.cut_short)
        add(result.interrupted
                ? say("The search for the cause was interrupted.", "원인을 찾다가 중단되었습니다.")
                : say("The search for the cause was cut short: time ran out, or too "
                      "few runs gave an answer to go by.",
                      "시간이 다 되었거나 근거로 삼을 답이 모자라서, 원인을 끝까지 "
                      "찾아보지 못했습니다."));
}

void add_run(Page& page, const std::string& label, const Attempt& attempt, Translator say) {
    const bool silent = attempt.run.output.empty();
    page.listings.push_back(
        {label, silent ? say("(nothing)", "(없음)") : abridged(attempt.run.output)});
    if (!attempt.run.errors.empty())
        page.listings.push_back({say("Standard error", "표준 오류"), abridged(attempt.run.errors)});
}

void add_failure(Page& page, const Attempt& attempt, const std::string& heading, Translator say) {
    page.listings.push_back({heading, to_text(attempt.game)});
    page.listings.push_back({say("Expected", "정답"), to_text(attempt.answer)});
    add_run(page, say("Your output", "풀이의 출력"), attempt, say);
}

void add_further_failure(Page& page, const Attempt& failure, const CheckResult& result,
                         const Limits& limits, Translator say) {
    const std::string_view kind = name_of(failure.verdict);
    std::string text =
        say("Also {}, on another game below. {}", "아래의 다른 게임에서는 {}입니다. {}", kind,
            describe(failure, limits, say));
    if (result.cause.may_explain(failure))
        text +=
            say(" The named mistake runs out of wall or of moves there, which may be the cause.",
                " 위의 실수대로라면 그 게임에서 벽면이나 가능한 회전이 바닥나므로, 그 때문일 수 "
                "있습니다.");
    page.paragraphs.push_back(text);
    add_failure(page, failure, say("Input for the {}", "{} 입력", kind), say);
}

void add_counterexample(Page& page, const CheckResult& result, const check::CheckPlan& plan,
                        Translator say) {
    const Attempt& attempt = *result.counterexample;
    page.plays = plays_of(attempt.game, {}, say);
    if (result.verdict == Verdict::kMemoryError) {
        page.listings.push_back({say("Input", "입력"), to_text(attempt.game)});
        page.listings.push_back(
            {say("The sanitizer says", "새니타이저 메시지"), attempt.stray_access()->what});
        return;
    }
    add_failure(page, attempt, say("Input", "입력"), say);
    if (result.second_opinion) {
        add_run(page, say("Your output, run again", "다시 실행한 출력"), *result.second_opinion,
                say);
        if (attempt.run.line()) page.paragraphs.push_back(describe(attempt, plan.limits, say));
    } else {
        add_cause(page, result, plan, say);
    }
    for (const Attempt& failure : result.also)
        add_further_failure(page, failure, result, plan.limits, say);
}

/// The names, or else the stages, or else the line.
std::string in_short(const CheckResult& result) {
    check::Words words;
    if (result.cause.diagnosis) words = result.cause.diagnosis->model.names();
    if (result.cause.placement)
        for (const check::Stage stage : result.cause.stages) words.emplace_back(name_of(stage));
    if (const auto line = result.line(); line && words.empty())
        return fmt::format("line {}", *line);
    return words.empty() ? "-" : fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace

std::vector<Page::Play> plays_of(const Game& game, const check::Model& model, Translator say) {
    std::vector<Page::Play> plays{{say("By the rules", "규칙대로 진행"), tell(game, say)}};
    if (!model.mistakes.empty() && model.shows_on(game))
        plays.push_back(
            {say("With your mistake", "실수대로 진행"), tell(game, say, model.rules())});
    return plays;
}

check::Words advice_on(const check::Diagnosis& diagnosis, const Game& game, Translator say) {
    check::Words lines;
    const auto advise = [&](const auto& entry) {
        lines.push_back(say("{1} [{0}]", "{2} [{0}]", entry.name, entry.summary, entry.korean));
    };
    for (const reference::Mistake* mistake : diagnosis.model.mistakes) advise(*mistake);
    if (!diagnosis.model.form->name.empty()) advise(*diagnosis.model.form);
    lines.push_back(
        diagnosis.form_only
            ? say("That may hide other mistakes.", "그 때문에 다른 실수가 가려졌을 수 있습니다.")
            : say("This explains all {} outputs. A rarer mistake may still hide behind it.",
                  "이것으로 출력 {}개가 모두 설명됩니다. 더 드문 실수가 숨어 있을 수는 있습니다.",
                  diagnosis.outputs_explained));
    const auto plays = plays_of(game, diagnosis.model, say);
    lines.push_back(first_departure(plays.front().story, plays.back().story, say));
    std::erase(lines, "");
    return lines;
}

Page check_page(const std::string& solution, const CheckResult& result,
                const check::CheckPlan& plan, Translator say) {
    Page page{fmt::format("{}: {}", printable(solution), name_of(result.verdict)),
              {describe_verdict(result, plan, say)}};
    if (result.verdict == Verdict::kCompileError)
        page.listings.push_back(
            {say("The compiler says", "컴파일러 메시지"), abridged(result.detail)});
    else if (result.verdict == Verdict::kMissingFile)
        page.listings.push_back({say("The file", "파일"), abridged(result.detail)});
    else if (result.counterexample)
        add_counterexample(page, result, plan, say);
    std::string warnings;
    for (const check::Warning& warning : result.warnings) warnings += describe(warning, say) + '\n';
    if (!warnings.empty()) page.listings.push_back({say("Warnings", "경고"), warnings});
    return page;
}

std::string to_terminal(const Page& page, bool passed, bool colour) {
    std::string text = in_bold(page.title, colour,
                               fg(passed ? fmt::terminal_color::green : fmt::terminal_color::red)) +
                       '\n';
    for (const std::string& paragraph : page.paragraphs) text += printable_lines(paragraph, "  ");
    for (const auto& [label, listing] : page.listings)
        text += fmt::format("\n  {}:\n{}", label, printable_lines(listing, "    "));
    return text;
}

std::string summary_table(std::span<const SummaryRow> rows, Translator say) {
    std::vector<std::array<std::string, 4>> table{{say("verdict", "판정"), say("games", "게임"),
                                                   say("mistakes", "실수"),
                                                   say("solution", "풀이")}};
    std::size_t width = table[0][2].size();
    for (const auto& [solution, result] : rows) {
        table.push_back({std::string(name_of(result.verdict)), with_commas(result.games),
                         in_short(result), printable(solution)});
        width = std::max(width, table.back()[2].size());
    }
    std::string text;
    for (const auto& row : table)
        text += fmt::format("{:16} {:>7}  {:{}}  {}\n", row[0], row[1], row[2], width, row[3]);
    return text;
}

}  // namespace ruins::report
