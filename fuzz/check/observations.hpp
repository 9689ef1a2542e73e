// What can be said of a solution whose mistake has no name.
#pragma once

#include "fuzz/check/program_runner.hpp"

namespace ruins::check {

struct Observation {
    std::string_view name;
    std::string_view summary;
    std::string_view korean;

    bool operator==(const Observation&) const = default;
};

inline constexpr Observation kAlmostNeverAnswers{"almost-never-answers", "It almost never answers.",
                                                 "답을 거의 출력하지 않습니다."};
inline constexpr Observation kPicksAnotherTiedMove{
    "picks-another-tied-move",
    "Every wrong answer comes from picking another of the tied best moves.",
    "모든 오답이 최고 점수가 같은 회전 가운데 다른 것을 고른 결과입니다."};
inline constexpr Observation kFailsOnlyWithDeadTurn{
    "fails-only-with-dead-turn", "It fails only on games with a dead turn, where no move scores.",
    "유물을 얻지 못하는 턴이 있는 게임에서만 틀립니다."};
inline constexpr Observation kPrintsCaseNumber{
    "prints-case-number", "It prints #1 before the answer, which this problem does not want.",
    "답 앞에 #1을 출력하는데, 이 문제에서는 출력하면 안 됩니다."};
inline constexpr Observation kReadsTestCount{
    "reads-test-count",
    "It first reads a count of tests, which this problem does not have: with a 1 in front of the "
    "game, its scores are right.",
    "테스트 케이스의 개수부터 읽는데, 이 문제의 입력에는 없습니다. 게임 앞에 1을 넣어 주면 점수가 "
    "맞습니다."};
inline constexpr Observation kReadsPastTheInput{
    "reads-past-the-input",
    "It reads past the input's end: given a second game, it finishes. Are there two programs in "
    "the file?",
    "입력이 끝난 뒤에도 더 읽습니다. 게임을 하나 더 주면 정상적으로 끝납니다. 한 파일에 풀이가 두 "
    "개 들어 있지 않나요?"};
inline constexpr Observation kNeverReadsInput{
    "never-reads-input", "It never read the game, and always prints the same. Read standard input.",
    "게임을 읽지 않고 늘 같은 것을 출력합니다. 표준 입력에서 읽으세요."};
inline constexpr Observation kIgnoresTheBoard{
    "ignores-the-board",
    "Its output does not depend on the board. Is a fixed board left in the source?",
    "격자가 달라져도 출력이 같습니다. 코드에 고정된 격자가 남아 있지 않나요?"};
inline constexpr Observation kPrintsException{
    "prints-exception",
    "It prints an exception, though it ends with status 0. Its standard error shows where.",
    "종료 코드는 0이지만 예외를 출력합니다. 표준 오류에 그 위치가 있습니다."};
inline constexpr Observation kAnswerNotInOutput{
    "answer-not-in-output",
    "It prints other text, in which no answer was found. Print the scores, and nothing else.",
    "다른 내용을 출력하는데, 그 안에서 정답을 찾지 못했습니다. 턴별 점수만 출력하세요."};

using Observations = std::vector<Observation>;

/// Those that hold on all of `attempts`, and on enough of them to mean something. The solution
/// got `passed` other games right before its first failure.
Observations observe(std::span<const Attempt> attempts, std::uint64_t passed = 0);

/// Whether, with more games, the failures could still be put down to ties or to the dead turn.
bool may_yet_show_a_stage(std::span<const Attempt> attempts);

/// Whether it is right once a count of tests stands before the game, as in other problems.
Observations find_test_count(ProgramRunner& runner);

/// Any other habit that spoils every game, shown by trying the input
/// that would suit it. `evidence` is what the solution did on ordinary games.
Observations find_habit(ProgramRunner& runner, const Attempts& evidence);

}  // namespace ruins::check
