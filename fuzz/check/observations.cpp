#include "fuzz/check/observations.hpp"

#include <utility>

#include "fuzz/check/output_forms.hpp"
#include "fuzz/check/plan.hpp"
#include "fuzz/check/probes.hpp"
#include "fuzz/games/built_in.hpp"

namespace ruins::check {
namespace {

/// Looks for a way through a game, taking any best move each turn, that prints the given scores.
class TieSearch {
  public:
    explicit TieSearch(const Attempt& attempt)
        : game_(attempt.game), scores_(split(attempt.run.output)) {}

    bool succeeds() { return continues(detail::to_bitboard(game_.board), 0, 0); }
    bool ran_off_the_wall() const { return ran_off_; }

  private:
    bool continues(const detail::Bitboard& board, int position, std::size_t turn) {
        const detail::Choice choice = detail::choose_move(board);
        if (std::cmp_equal(turn, game_.turn_limit) || choice.score == 0)
            return turn == scores_.size();
        if (--steps_left_ < 0) return false;
        for (int rank = 0; rank < detail::kMoves; ++rank) {
            if (!detail::holds(choice.best, rank)) continue;
            const Chain chain(board, rank, game_, position);
            ran_off_ |= chain.ran_off_the_wall;
            if (!chain.ran_off_the_wall && turn < scores_.size() &&
                std::to_string(chain.score) == scores_[turn] &&
                continues(chain.board, position + chain.score, turn + 1))
                return true;
        }
        return false;
    }

    const Game& game_;
    Words scores_;
    int steps_left_ = 100'000;
    bool ran_off_ = false;
};

/// How many wrong answers another choice among tied moves gives. Nothing if any needs more.
std::optional<int> failures_by_ties(std::span<const Attempt> attempts) {
    int found = 0;
    for (const Attempt& attempt : attempts) {
        if (attempt.verdict != Verdict::kWrongAnswer) continue;
        TieSearch search(attempt);
        if (search.succeeds())
            ++found;
        else if (!search.ran_off_the_wall())
            return std::nullopt;
    }
    return found;
}

bool fails_only_with_dead_turn(std::span<const Attempt> attempts) {
    return std::ranges::all_of(attempts, [](const Attempt& a) {
        return !a.failed() || a.answer.ending == Ending::kDeadTurn;
    });
}

bool has_case_number(const Played& run) { return run.output.starts_with("#1"); }

bool never_reads_input(const Attempts& evidence) {
    return evidence.size() > 1 && std::ranges::all_of(evidence, [&](const Attempt& a) {
               return a.answered() && !a.run.read_input && a.run.output == evidence[0].run.output;
           });
}

/// Whether it copes with two games in a row, though not with one.
bool reads_past_the_input(ProgramRunner& runner, const Game& game) {
    const Attempt once = runner.attempt(game, Wait::kShort);
    if (!once.failed() || once.hit_limit()) return false;
    const Played twice = runner.run(game, to_text(game) + to_text(game));
    const std::string answer = to_text(once.answer);
    const bool threw = once.run.fault && once.run.fault->signal.empty();
    return twice.answered == 1 && (threw || (split(twice.output) == split(answer + answer) &&
                                             twice.output != once.run.output));
}

/// Whether it prints the same scores for one wall under boards that all have different answers.
bool ignores_the_board(ProgramRunner& runner, Game game) {
    constexpr std::size_t kBoards = 6;
    Words answers;
    std::string output;
    for (std::uint64_t number = 0; answers.size() < kBoards; ++number) {
        game.board = evidence_game(0, number).board;
        if (!harness::is_legal(game) || std::ranges::count(answers, to_text(play(game))) > 0)
            continue;
        const Attempt attempt = runner.attempt(game, Wait::kShort);
        if (answers.empty()) output = attempt.run.output;
        const bool has_score = output.find_first_of("123456789") != std::string::npos;
        if (!attempt.answered() || !has_score || attempt.run.output != output) return false;
        answers.push_back(to_text(attempt.answer));
    }
    return true;
}

}  // namespace

Observations find_test_count(ProgramRunner& runner) {
    // Its answer has two scores, which a program that takes the count for K cannot print.
    const Game example = harness::built_in_games()[1];
    const Played counted = runner.run(example, "1\n" + to_text(example));
    const Words numbers = Printed(counted.output.substr(has_case_number(counted) ? 2 : 0)).numbers;
    if (counted.answered == 0 || numbers != words_of(play(example)) ||
        runner.attempt(example, Wait::kShort).run.output == counted.output)
        return {};
    if (!has_case_number(counted)) return {kReadsTestCount};
    return {kReadsTestCount, kPrintsCaseNumber};
}

Observations find_habit(ProgramRunner& runner, const Attempts& evidence) {
    const Game example = harness::built_in_games()[1];
    if (never_reads_input(evidence)) return {kNeverReadsInput};
    if (reads_past_the_input(runner, example)) return {kReadsPastTheInput};
    if (ignores_the_board(runner, padded(example))) return {kIgnoresTheBoard};
    return {};
}

Observations observe(std::span<const Attempt> attempts, std::uint64_t passed) {
    constexpr int kFewestFailures = 5;
    const auto count = [&](auto holds) { return std::ranges::count_if(attempts, holds); };
    const auto failures = count([](const Attempt& a) { return a.failed(); });
    const auto silent = count([](const Attempt& a) {
        return a.verdict == Verdict::kTimeout || without_trailing_space(a.run.output).empty();
    });
    // Hangs are so dear that there are only a few to go by.
    if (silent >= 4 && 10 * silent >= 9 * std::ssize(attempts)) {
        // One that answered more than the examples may be silenced only by long walls.
        if (passed > harness::kStatementExamples) return {};
        return {kAlmostNeverAnswers};
    }
    if (failures < kFewestFailures) return {};
    if (count([](const Attempt& a) { return a.failed() && has_case_number(a.run); }) == failures)
        return {kPrintsCaseNumber};
    Observations observations;
    if (failures_by_ties(attempts) >= kFewestFailures)
        observations.push_back(kPicksAnotherTiedMove);
    if (fails_only_with_dead_turn(attempts)) observations.push_back(kFailsOnlyWithDeadTurn);
    return observations;
}

bool may_yet_show_a_stage(std::span<const Attempt> attempts) {
    return failures_by_ties(attempts) || fails_only_with_dead_turn(attempts);
}

}  // namespace ruins::check
