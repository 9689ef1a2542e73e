#include "fuzz/check/reduction.hpp"

#include <set>

#include "fuzz/check/games.hpp"
#include "fuzz/check/observations.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/games/shrinker.hpp"

namespace ruins::check {
namespace {

class Reduction {
  public:
    Reduction(ProgramRunner& runner, const ReductionPlan& plan)
        : runner_(runner), plan_(plan), best_(plan.failures.front()) {}

    Attempt run() {
        // A run that hits a limit costs as much as dozens of others.
        const int budget = best_.hit_limit() ? std::min(plan_.runs, 12) : plan_.runs;
        most_runs_ = budget * 6 / 10;
        shrink_from(plan_.failures.front());
        most_runs_ = std::min(runs_ + budget * 3 / 10, budget * 8 / 10);
        try_smallest_games();
        most_runs_ = budget;
        for (const Attempt& failure : std::span(plan_.failures).subspan(1))
            if (!done()) shrink_from(failure);
        return best_;
    }

  private:
    bool spent() const { return runs_ >= most_runs_ || runner_.time_is_up(); }

    bool done() const { return best_.game.wall_size == harness::kMinLegalWall || spent(); }

    void shrink_from(const Attempt& failure) {
        const Game game = without_unused_wall(from_the_faulty_turn(failure));
        if (spent()) return;
        harness::shrink(
            game, [&](const Game& smaller) { return failure_on(smaller).has_value(); },
            harness::Polish::kNone, runner_.stop());
    }

    /// The output tells which turn shows the mistake, and the turn that makes it is that one or
    /// not long before. A slow solution has no time for the shrinker's blind search for it.
    Attempt from_the_faulty_turn(const Attempt& failure) {
        const std::vector<Game> starts = harness::resumptions(failure.game);
        const int shown = first_wrong_turn(failure).value_or(0);
        if (failure.game.turn_limit == 1) return failure;
        for (int turn = std::min<int>(shown, starts.size()); turn >= 1; --turn) {
            Game game = harness::with_wall_size(starts[turn - 1], failure.game.wall_size);
            game.turn_limit = shown - turn + 1;
            if (!harness::is_legal(game)) continue;
            if (const auto again = failure_on(game)) return *again;
        }
        return failure;
    }

    /// Its scores also tell how much of the wall the solution took.
    Game without_unused_wall(const Attempt& failure) {
        int taken = 0;
        for (const std::string& score : split(failure.run.output))
            taken += static_cast<int>(
                std::clamp<long>(std::strtol(score.c_str(), nullptr, 10), 0, kMaxWall));
        const int size =
            std::max({taken, harness::pieces_used(failure.answer), harness::kMinLegalWall});
        if (size >= failure.game.wall_size) return failure.game;
        const Game game = harness::with_wall_size(failure.game, size);
        return failure_on(game) ? game : failure.game;
    }

    void try_smallest_games() {
        constexpr std::uint64_t kMostTries = 3000;
        const harness::Generator tiny(plan_.seed, "tiny");
        for (std::uint64_t index = 0; index < kMostTries && !done(); ++index)
            failure_on(tiny(index));
    }

    bool model_sees_failure(const Game& game) const {
        return !plan_.model || plan_.model->shows_on(game);
    }

    /// Nothing, too, if the game has been tried before or the budget is spent.
    std::optional<Attempt> failure_on(const Game& game) {
        if (spent() || !tried_.insert(to_text(game)).second || !model_sees_failure(game))
            return std::nullopt;
        const auto attempt = [&](const Game& g) {
            ++runs_;
            return runner_.attempt(g, runner_.short_patience());
        };
        Attempt tried = attempt(game);
        if (tried.verdict != best_.verdict) return std::nullopt;
        const bool needs_padding_test =
            plan_.failures.front().game.wall_size == harness::kMaxLegalWall &&
            game.wall_size < harness::kMaxLegalWall;
        if (needs_padding_test && !attempt(padded(game)).behaved_like(tried)) return std::nullopt;
        if (harness::is_smaller(game, best_.game)) best_ = tried;
        return tried;
    }

    ProgramRunner& runner_;
    const ReductionPlan& plan_;
    Attempt best_;
    std::set<std::string> tried_;
    int runs_ = 0;
    int most_runs_ = 0;
};

}  // namespace

Attempt reduce(ProgramRunner& runner, const ReductionPlan& plan) {
    return Reduction(runner, plan).run();
}

}  // namespace ruins::check
