#include "fuzz/judge/observations.hpp"

#include <utility>

#include "fuzz/games/built_in.hpp"
#include "fuzz/games/construction.hpp"
#include "fuzz/judge/output_forms.hpp"

namespace ruins::judge {
namespace {

/// Looks for a way through a game, taking any best move each turn, that prints the given scores.
class TieSearch {
  public:
    explicit TieSearch(const Attempt& attempt)
        : game_(attempt.game), packed_(attempt.game), scores_(split(attempt.run.output)) {}

    bool succeeds() { return continues(detail::to_bitboard(game_.board), 0, 0); }
    bool ran_off_the_wall() const { return ran_off_; }

  private:
    bool continues(const detail::Bitboard& board, int position, std::size_t turn) {
        const detail::Choice choice = detail::choose_move(board);
        if (std::cmp_equal(turn, game_.turn_limit) || choice.score == 0)
            return turn == scores_.size();
        if (--steps_left_ < 0) return false;
        for (const int rank : detail::Members{choice.best}) {
            detail::Bitboard next = detail::rotated(board, rank);
            const int end = play_waves(next, position);
            ran_off_ |= end > game_.wall_size;
            if (end <= game_.wall_size && turn < scores_.size() &&
                std::to_string(end - position) == scores_[turn] && continues(next, end, turn + 1))
                return true;
        }
        return false;
    }

    /// Returns the wall position, which is past the end if the wall ran out.
    int play_waves(detail::Bitboard& board, int position) const {
        for (detail::Cells holes = harness::relics_on(board);
             holes != 0 && position <= game_.wall_size; holes = harness::relics_on(board)) {
            board = detail::refilled<detail::TableDeposit>(
                board, holes, packed_.view().walls.pieces_from(position));
            position += detail::count_cells(holes);
        }
        return position;
    }

    const Game& game_;
    detail::PackedSingle packed_;
    Words scores_;
    int steps_left_ = 100'000;
    bool ran_off_ = false;
};

}  // namespace

std::vector<Observation> observe(std::span<const Attempt> attempts, std::uint64_t passed) {
    constexpr int kFewestFailures = 5;
    const auto count = [&](auto holds) { return std::ranges::count_if(attempts, holds); };
    const auto failures = count([](const Attempt& a) { return a.failed(); });
    if (failures < kFewestFailures) return {};
    const auto every_failure = [&](auto holds) {
        return count([&](const Attempt& a) { return a.failed() && holds(a); }) == failures;
    };

    const auto silent = count([](const Attempt& a) {
        return a.verdict == Verdict::kTimeout || without_trailing_space(a.run.output).empty();
    });
    if (10 * silent >= 9 * std::ssize(attempts)) {
        // One that answered more than the examples may be silenced only by the attempts' long
        // walls.
        if (passed > harness::kStatementExamples) return {};
        return {Observation::kAlmostNeverAnswers};
    }
    std::vector<Observation> observations;
    int by_ties = 0;
    const auto is_by_ties_or_no_evidence = [&](const Attempt& a) {
        if (a.verdict != Verdict::kWrongAnswer) return true;
        TieSearch search(a);
        const bool found = search.succeeds();
        by_ties += static_cast<int>(found);
        return found || search.ran_off_the_wall();
    };
    if (every_failure(is_by_ties_or_no_evidence) && by_ties >= kFewestFailures)
        observations.push_back(Observation::kPicksAnotherTiedMove);
    if (every_failure([](const Attempt& a) { return a.answer.ending == Ending::kDeadTurn; }))
        observations.push_back(Observation::kFailsOnlyWithDeadTurn);
    return observations;
}

std::optional<int> first_wrong_turn(const Attempt& attempt) {
    const Printed printed(attempt.run.output);
    const Words expected = words_of(attempt.answer);
    if (attempt.verdict != Verdict::kWrongAnswer ||
        has_other_text(printed, attempt.game.turn_limit))
        return std::nullopt;
    return 1 + (std::ranges::mismatch(expected, printed.words).in1 - expected.begin());
}

}  // namespace ruins::judge
