#include "fuzz/report/check_report.hpp"

#include <fmt/ranges.h>

#include "fuzz/base/text.hpp"
#include "fuzz/games/legality.hpp"

namespace ruins::report {
namespace {

using judge::Attempt;
using judge::CheckResult;
using judge::Verdict;

std::string describe_crash(const judge::Run& run, Language language) {
    const judge::Exit& exit = run.exit;
    if (exit.cause != judge::Exit::Cause::kSignal)
        return say(language, "It ends with exit status {}.", "종료 코드 {}(으)로 끝납니다.",
                   exit.code);
    return say(language, "It is killed by {}.", "{} 시그널로 종료됩니다.", run.signal);
}

std::string describe_verdict(const CheckResult& result, const judge::CheckPlan& plan,
                             Language language) {
    switch (result.verdict) {
        case Verdict::kAgrees:
            if (result.games == 0)
                return say(language, "No game was finished.", "끝난 게임이 없습니다.");
            return say(language, "It gave the right answer on all {} games, in {:.1f} s.",
                       "게임 {}개를 모두 맞혔습니다({:.1f}초).", with_commas(result.games),
                       result.hunt_time.count());
        case Verdict::kWrongAnswer:
            return say(language, "It gives a wrong answer on this game of {} numbers.",
                       "숫자 {}개로 된 이 게임에서 오답을 냅니다.",
                       harness::numbers_in(result.counterexample->game));
        case Verdict::kWrongFormat:
            return say(language, "The numbers are right, but not on one line with single spaces.",
                       "숫자는 맞지만, 한 줄에 공백 하나로 구분되어 있지 않습니다.");
        case Verdict::kCrash: return describe_crash(result.counterexample->run, language);
        case Verdict::kTimeout:
            return say(language, "It does not finish this game within {} s.",
                       "이 게임을 {}초 안에 끝내지 못합니다.", plan.limits.time.count());
        case Verdict::kMemoryLimit:
            return say(language, "It needs more than {} MiB of memory on this game.",
                       "이 게임에서 메모리를 {} MiB보다 많이 씁니다.", plan.limits.memory >> 20);
        case Verdict::kOutputLimit:
            return say(language, "It prints far too much on this game.",
                       "이 게임에서 출력이 지나치게 많습니다.");
        case Verdict::kCompileError:
            return say(language, "It does not compile.", "컴파일되지 않습니다.");
        case Verdict::kMissingFile:
            return say(language,
                       "It opens some other file in place of its input. Read standard input, or "
                       "input.txt in the working directory.",
                       "입력 대신 다른 파일을 엽니다. 표준 입력이나 현재 디렉터리의 input.txt에서 "
                       "읽으세요.");
        case Verdict::kNondeterministic: break;
    }
    return say(language,
               "It answers the same game differently when run again. Look for a variable that is "
               "never set, a read past an array, or a printed time.",
               "같은 게임인데 실행할 때마다 결과가 다릅니다. 초기화하지 않은 변수, 배열 범위를 "
               "벗어난 접근, 실행 시간 출력이 있는지 찾아보세요.");
}

std::string describe(judge::Observation observation, Language language) {
    switch (observation) {
        case judge::Observation::kAlmostNeverAnswers:
            return say(language, "It almost never answers.", "답을 거의 출력하지 않습니다.");
        case judge::Observation::kPicksAnotherTiedMove:
            return say(language,
                       "Every wrong answer comes from picking another of the tied best moves.",
                       "모든 오답이 최고 점수가 같은 회전 가운데 다른 것을 고른 결과입니다.");
        case judge::Observation::kFailsOnlyWithDeadTurn: break;
    }
    return say(language, "It fails only on games with a dead turn, where no move scores.",
               "유물을 얻지 못하는 턴이 있는 게임에서만 틀립니다.");
}

void add_diagnosis(Page& page, const CheckResult& result, Language language) {
    const judge::Model& model = result.diagnosis->model;
    const auto advise = [&](const auto& entry) {
        page.paragraphs.push_back(
            say(language, "{1} [{0}]", "{2} [{0}]", entry.name, entry.summary, entry.korean));
    };
    for (const reference::Mistake* mistake : model.mistakes) advise(*mistake);
    if (!model.form->name.empty()) advise(*model.form);
    if (result.diagnosis->loose) {
        page.paragraphs.push_back(
            say(language, "That text may hide other mistakes. Remove it, and check again.",
                "그 때문에 다른 실수가 가려졌을 수 있습니다. 지운 뒤 다시 검사하세요."));
        return;
    }
    page.paragraphs.push_back(
        say(language, "This explains all {} outputs. A rarer mistake may still hide behind it.",
            "이것으로 출력 {}개가 모두 설명됩니다. 더 드문 실수가 숨어 있을 수는 있습니다.",
            result.diagnosis->outputs_explained));
    if (model.mistakes.empty()) return;
    page.plays.push_back({say(language, "With your mistake", "실수대로 진행"),
                          tell(result.counterexample->game, language, model.rules())});
    const std::string here = first_departure(page.plays[0].story, page.plays[1].story, language);
    if (!here.empty()) page.paragraphs.push_back(here);
}

/// For the failures that have nothing to do with the rules.
std::optional<std::string> plain_cause(const Attempt& attempt, Language language) {
    const judge::Run& run = attempt.run;
    if (attempt.verdict == Verdict::kWrongAnswer && !run.written_file.empty())
        return say(language, "It writes to the file {}. Print to standard output instead.",
                   "{} 파일에 출력합니다. 표준 출력으로 출력하세요.", printable(run.written_file));
    if (attempt.verdict == Verdict::kCrash && run.exit.cause == judge::Exit::Cause::kReturned &&
        run.errors.empty() &&
        judge::without_trailing_space(run.output) == judge::line_of(attempt.answer))
        return say(language, "Its output is right, but it must end with status 0.",
                   "출력은 맞지만, 종료 코드가 0이어야 합니다.");
    return std::nullopt;
}

void add_what_is_known(Page& page, const CheckResult& result, Language language) {
    page.paragraphs.push_back(say(language, "No known mistake was found to explain its outputs.",
                                  "알려진 실수 가운데 이 출력을 설명하는 것을 찾지 못했습니다."));
    if (const auto turn = judge::first_wrong_turn(*result.counterexample))
        page.paragraphs.push_back(say(language, "The first score that differs is that of turn {}.",
                                      "{}번째 턴의 점수부터 다릅니다.", *turn));
    for (const judge::Observation observation : result.observations)
        page.paragraphs.push_back(describe(observation, language));
    if (result.needs_short_wall)
        page.paragraphs.push_back(say(language,
                                      "This wall is long enough, yet with a longer one it passed.",
                                      "이 벽면으로 충분한데도, 벽면이 더 길 때에만 통과했습니다."));
}

void add_run(Page& page, const std::string& label, const Attempt& attempt, Language language) {
    const bool silent = attempt.run.output.empty();
    page.listings.push_back(
        {label, silent ? say(language, "(nothing)", "(없음)") : abridged(attempt.run.output)});
    if (!attempt.answered() && !attempt.run.errors.empty())
        page.listings.push_back(
            {say(language, "Standard error", "표준 오류"), abridged(attempt.run.errors)});
}

void add_counterexample(Page& page, const CheckResult& result, Language language) {
    const Attempt& attempt = *result.counterexample;
    page.plays.push_back(
        {say(language, "By the rules", "규칙대로 진행"), tell(attempt.game, language)});
    page.listings.push_back({say(language, "Input", "입력"), to_text(attempt.game)});
    page.listings.push_back({say(language, "Expected", "정답"), to_text(attempt.answer)});
    add_run(page, say(language, "Your output", "풀이의 출력"), attempt, language);
    if (result.second_opinion)
        add_run(page, say(language, "Your output, run again", "다시 실행한 출력"),
                *result.second_opinion, language);
    else if (result.diagnosis)
        add_diagnosis(page, result, language);
    else if (const auto cause = plain_cause(attempt, language))
        page.paragraphs.push_back(*cause);
    else if (!result.interrupted)
        add_what_is_known(page, result, language);
}

}  // namespace

std::string abridged(std::string_view text) {
    constexpr std::size_t kBytesAtEachEnd = 1200;
    constexpr int kLinesAtEachEnd = 12;
    std::size_t head = 0;
    std::size_t tail = text.size();
    for (int lines = 0; head < std::min(tail, kBytesAtEachEnd) && lines < kLinesAtEachEnd; ++head)
        lines += static_cast<int>(text[head] == '\n');
    for (int lines = 0; tail > head && text.size() - tail < kBytesAtEachEnd; --tail)
        if (text[tail - 1] == '\n' && ++lines > kLinesAtEachEnd) break;
    if (head == tail) return std::string(text);
    return fmt::format("{}[... {} bytes ...]\n{}", text.substr(0, head), tail - head,
                       text.substr(tail));
}

Page check_page(const std::string& solution, const CheckResult& result,
                const judge::CheckPlan& plan, Language language) {
    Page page{fmt::format("{}: {}", printable(solution), name_of(result.verdict)),
              {describe_verdict(result, plan, language)}};
    if (result.verdict == Verdict::kCompileError)
        page.listings.push_back(
            {say(language, "The compiler says", "컴파일러 메시지"), abridged(result.detail)});
    else if (result.verdict == Verdict::kMissingFile)
        page.listings.push_back({say(language, "The file", "파일"), abridged(result.detail)});
    else if (result.counterexample)
        add_counterexample(page, result, language);
    if (!result.sanitizer_warnings.empty())
        page.listings.push_back({say(language, "Warnings from the sanitizers", "새니타이저 경고"),
                                 fmt::format("{}", fmt::join(result.sanitizer_warnings, "\n"))});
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

std::string summary_table(std::span<const SummaryRow> rows, Language language) {
    std::vector<std::array<std::string, 4>> table{
        {say(language, "verdict", "판정"), say(language, "games", "게임"),
         say(language, "mistakes", "실수"), say(language, "solution", "풀이")}};
    std::size_t width = table[0][2].size();
    for (const auto& [solution, result] : rows) {
        const auto names = result.diagnosis ? result.diagnosis->model.names() : judge::Words{"-"};
        table.push_back({std::string(name_of(result.verdict)), with_commas(result.games),
                         fmt::format("{}", fmt::join(names, ", ")), printable(solution)});
        width = std::max(width, table.back()[2].size());
    }
    std::string text;
    for (const auto& row : table)
        text += fmt::format("{:16} {:>7}  {:{}}  {}\n", row[0], row[1], row[2], width, row[3]);
    return text;
}

}  // namespace ruins::report
