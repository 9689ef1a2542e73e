// The sentences for check's verdicts, observations and warnings, and what to do next.
#include <fmt/ranges.h>

#include "fuzz/games/legality.hpp"
#include "fuzz/report/check_report.hpp"

namespace ruins::report {
namespace {

using check::Attempt;
using check::Verdict;

std::string describe_format(std::string_view output, Translator say) {
    const std::string_view text = check::without_trailing_space(output);
    if (text.starts_with('\n') || text.starts_with('\r'))
        return say("The numbers are right, but an empty line comes before them.",
                   "숫자는 맞지만, 그 앞에 빈 줄이 있습니다.");
    if (text.find('\n') != std::string::npos)
        return say("The numbers are right, but not on one line.",
                   "숫자는 맞지만, 한 줄에 있지 않습니다.");
    if (text.starts_with(' '))
        return say("The numbers are right, but the line starts with a space.",
                   "숫자는 맞지만, 줄이 공백으로 시작합니다.");
    return say("The numbers are right, but not separated by single spaces.",
               "숫자는 맞지만, 공백 하나로 구분되어 있지 않습니다.");
}

std::string describe_crash(const Attempt& failure, Translator say) {
    const harness::Played& run = failure.run;
    if (!run.fault->signal.empty())
        return say("It is killed by {}.", "{} 시그널로 종료됩니다.", run.fault->signal);
    if (check::without_trailing_space(run.output) == check::line_of(failure.answer))
        return say("Its answer is right, but it must end with status 0, and ends with {}.",
                   "답은 맞지만, 종료 코드가 0이어야 하는데 {}입니다.", run.fault->status);
    return say("It ends with exit status {}.", "종료 코드 {}(으)로 끝납니다.", run.fault->status);
}

std::string describe_ending(const Attempt& failure, const Limits& limits, Translator say) {
    switch (failure.verdict) {
        case Verdict::kWrongFormat: return describe_format(failure.run.output, say);
        case Verdict::kCrash: return describe_crash(failure, say);
        case Verdict::kTimeout:
            return say("It does not finish this game within {} s.",
                       "이 게임을 {}초 안에 끝내지 못합니다.", limits.time.count());
        case Verdict::kMemoryLimit:
            return say("It needs more than {} MiB of memory on this game.",
                       "이 게임에서 메모리를 {} MiB보다 많이 씁니다.", limits.memory >> 20);
        case Verdict::kOutputLimit:
            return say("It prints far too much on this game.",
                       "이 게임에서 출력이 지나치게 많습니다.");
        case Verdict::kMemoryError:
            return say("But on this game it reads or writes outside an array or another object.",
                       "하지만 이 게임에서 배열이나 객체의 범위 밖을 읽거나 씁니다.");
        case Verdict::kMissingFile:
            return say("It opens some other file in place of its input.",
                       "입력 대신 다른 파일을 엽니다.");
        default: break;
    }
    return say("It gives a wrong answer on this game of {} numbers.",
               "숫자 {}개로 된 이 게임에서 오답을 냅니다.", harness::numbers_in(failure.game));
}

std::string after_agreeing(const check::CheckResult& result, const check::CheckPlan& plan,
                           Translator say) {
    if (!result.warnings.empty())
        return say("Go through the warnings before you submit.",
                   "제출하기 전에 경고를 확인하세요.");
    if (result.cut_short || plan.games || plan.profile || !plan.own_games.empty())
        return say("Run `ruins check` with no limit and no choice of games, for a full check.",
                   "게임 수나 종류를 정하지 말고 `ruins check`를 실행해 전체 검사를 하세요.");
    return say("Submit it. If the judge rejects it, check the failing test with --input FILE.",
               "제출하세요. 그래도 틀린다면 그 테스트 케이스를 --input FILE로 검사하세요.");
}

/// Where those are wrong, the game is no place to start.
std::optional<std::string> on_input_and_output(const check::CheckResult& result, Translator say) {
    const auto saw = [&](const check::Observation& one) {
        return std::ranges::count(result.cause.observations, one) > 0;
    };
    const check::Attempt& attempt = *result.counterexample;
    if (saw(check::kReadsTestCount) || saw(check::kReadsPastTheInput) ||
        (result.verdict == Verdict::kWrongAnswer && !attempt.run.written_file.empty()))
        return say("Mend its input and output, and check again.",
                   "입출력을 고친 뒤 다시 검사하세요.");
    if (saw(check::kAlmostNeverAnswers) && attempt.answered())
        return say("See that it prints the scores and flushes its output, and check again.",
                   "점수를 출력하고 출력 버퍼를 비우는지(flush) 확인한 뒤 다시 검사하세요.");
    return std::nullopt;
}

std::string after_failing(const check::CheckResult& result, const check::CheckPlan& plan,
                          Translator say) {
    const check::Cause& cause = result.cause;
    if (result.verdict == Verdict::kCompileError)
        return say("Mend the first error, and check again.",
                   "첫 번째 오류를 고친 뒤 다시 검사하세요.");
    if (result.verdict == Verdict::kIncomplete)
        return result.interrupted
                   ? say("Check again, and let it finish.", "끝날 때까지 다시 검사하세요.")
                   : say("Mend what kept the sanitized build from running, or give --no-sanitize.",
                         "새니타이저 빌드가 실행되도록 고치거나 --no-sanitize를 주세요.");
    if (result.verdict == Verdict::kMemoryError)
        return say("Mend that access, which may be a runtime error on the judge, and check again.",
                   "채점기에서 런타임 에러가 날 수 있으니, 그 접근을 고친 뒤 다시 검사하세요.");
    if (result.needs_more_stack)
        return say("Make large local arrays global or the recursion shallower, and check again.",
                   "큰 지역 배열을 전역으로 옮기거나 재귀 깊이를 줄인 뒤 다시 검사하세요.");
    if (result.verdict == Verdict::kMissingFile)
        return say("Read standard input instead, and check again.",
                   "표준 입력에서 읽도록 고친 뒤 다시 검사하세요.");
    if (result.verdict == Verdict::kNondeterministic)
        return say(
            "Look for a variable that is never set, a read past an array, or a printed time.",
            "초기화하지 않은 변수, 배열 범위를 벗어난 접근, 실행 시간 출력이 있는지 찾아보세요.");
    if (auto advice = on_input_and_output(result, say)) return *advice;
    const auto& fault = result.counterexample->run.fault;
    const std::vector<int> lines = fault ? fault->lines : std::vector<int>();
    if (result.counterexample->hit_limit() && lines.size() > 1)
        return say(
            "Run it on this input, and find the loop that never ends: at line {}, or round "
            "one of those calls.",
            "이 입력으로 실행하면서 끝나지 않는 반복문을 찾으세요. {}번째 줄이나 그 호출들 "
            "가운데 하나를 감싸고 있습니다.",
            lines.front());
    if (!lines.empty() && std::ranges::count(result.warnings, check::Warning::Kind::kSanitizer,
                                             &check::Warning::kind) > 0)
        return say(
            "Start with the warnings, as a bad index can do its harm far from its line. "
            "Then check again.",
            "잘못된 인덱스는 멀리 떨어진 줄에서 문제를 일으킬 수 있으니, 경고부터 고친 뒤 "
            "다시 검사하세요.");
    if (!lines.empty())
        return say("Run it on this input and watch line {}. Once that is mended, check again.",
                   "이 입력으로 실행하면서 {}번째 줄을 살펴보고, 고친 뒤 다시 검사하세요.",
                   lines.front());
    if (cause.diagnosis && cause.diagnosis->model.form->name == check::kDebugPrints)
        return say("Remove the other text, and check again.",
                   "정답 외의 출력을 지운 뒤 다시 검사하세요.");
    if (cause.diagnosis || result.verdict == Verdict::kWrongFormat ||
        (!cause.placement && !cause.observations.empty() && result.counterexample->answered()))
        return say("Mend that, and check again.", "고친 뒤 다시 검사하세요.");
    if (!plan.own_games.empty())
        return say("Check it without --input, to look for the cause on other games.",
                   "다른 게임으로 원인을 찾으려면 --input 없이 검사하세요.");
    if (!result.counterexample->answered())
        return say("Run it on this input to see where it goes wrong, and check again.",
                   "이 입력으로 실행해 어디서 잘못되는지 찾은 뒤 다시 검사하세요.");
    return say("Print your board after each step of this game, and compare it with the saved page.",
               "이 게임에서 단계마다 격자를 출력해, 저장된 페이지와 비교해 보세요.");
}

}  // namespace

std::string describe(const Attempt& failure, const Limits& limits, Translator say) {
    std::string ending = describe_ending(failure, limits, say);
    const std::optional<int> line = failure.line();
    if (!line) return ending;
    if (failure.verdict == Verdict::kCrash || failure.verdict == Verdict::kMemoryError)
        return say("{} That happens at line {}.", "{} {}번째 줄에서 일어납니다.", ending, *line);
    ending =
        say("{} It was stopped at line {}.", "{} {}번째 줄에서 중단되었습니다.", ending, *line);
    // A recursion repeats its lines.
    std::vector<int> calls;
    for (const int call : std::span(failure.run.fault->lines).subspan(1))
        if (std::ranges::count(calls, call) == 0) calls.push_back(call);
    if (calls.empty()) return ending;
    return say("{} It was called from line {}.", "{} 호출한 줄: {}.", ending,
               fmt::format("{}", fmt::join(calls, say(", and that from line ", " ← "))));
}

std::string describe(const check::Warning& warning, Translator say) {
    using enum check::Warning::Kind;
    const std::string& subject = warning.detail;
    switch (warning.kind) {
        case kSanitizer:
            return say("{}. The judge may call this a runtime error.",
                       "{}. 채점기에서는 런타임 에러가 날 수 있습니다.", subject);
        case kNotSanitized:
            return say("The sanitized build could not run, so indexes were not checked: {}",
                       "새니타이저 빌드를 실행하지 못해 배열 범위는 검사하지 않았습니다: {}",
                       subject);
        case kOtherAnswerSanitized:
            return say(
                "Under the sanitizers it gives a wrong answer. Look for a variable that is read "
                "before it is set.",
                "새니타이저를 켜면 오답을 냅니다. 값을 넣기 전에 읽는 변수가 있는지 찾아보세요.");
        case kJavaPackage:
            return say("The judge takes no package. Remove `package {};`.",
                       "채점기는 패키지를 받지 않습니다. `package {};`를 지우세요.", subject);
        case kJavaClass:
            return say("The judge needs class Main, and no other public class. Here it is {}.",
                       "채점기에는 Main 클래스가 있어야 하고 다른 public 클래스는 없어야 합니다. "
                       "지금은 {}입니다.",
                       subject);
        case kSecondFile:
            return say(
                "It uses {}, which is neither in this file nor in the standard library. The "
                "judge may not have it.",
                "이 파일에도 표준 라이브러리에도 없는 {}을(를) 씁니다. 채점기에는 없을 수 "
                "있습니다.",
                subject);
        case kMicrosoftName:
            return say(
                "{} belongs to Visual Studio. The judge's compiler may refuse it.",
                "{}은(는) Visual Studio 전용입니다. 채점기에서는 컴파일되지 않을 수 있습니다.",
                subject);
        case kReadsInputFile:
            return say("It reads input.txt. On the judge, it must read standard input.",
                       "input.txt에서 읽습니다. 채점기에서는 표준 입력에서 읽어야 합니다.");
        case kNeedsOptimiser:
            return say("It links only when optimised, as with -O2. Otherwise: {}.",
                       "-O2처럼 최적화를 켜야만 링크됩니다. 끄면: {}.", subject);
        case kException:
            return say("A run with a right answer printed an exception:\n{}",
                       "답은 맞았지만 예외를 출력한 실행이 있습니다:\n{}", subject);
        case kStalled: break;
    }
    return say(
        "Runs that timed out or were killed, but not when repeated: {}. They were put down "
        "to this machine.",
        "시간을 넘기거나 강제 종료되었다가 다시 실행하니 끝난 경우가 {}번 있습니다. 이 "
        "컴퓨터 탓으로 보았습니다.",
        subject);
}

std::string next_step(const check::CheckResult& result, const check::CheckPlan& plan,
                      Translator say) {
    const bool agrees = result.verdict == Verdict::kAgrees;
    return say("Next: {}", "다음 할 일: {}",
               (agrees ? after_agreeing : after_failing)(result, plan, say));
}

}  // namespace ruins::report
