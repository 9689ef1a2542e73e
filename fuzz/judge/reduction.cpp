#include "fuzz/judge/reduction.hpp"

#include <set>

#include "fuzz/harness/generator.hpp"
#include "fuzz/harness/legality.hpp"
#include "fuzz/harness/shrinker.hpp"

namespace ruins::judge {
namespace {

using namespace std::chrono_literals;

class Reduction {
  public:
    Reduction(Referee& referee, const ReductionPlan& plan)
        : referee_(referee), plan_(plan), best_(plan.failures.front()) {}

    Attempt run() {
        // A few hundred runs of a quick solution, and a few dozen of a slow one.
        const bool hangs = best_.verdict == Verdict::kTimeout;
        const system::Seconds allowance =
            std::clamp<system::Seconds>(hangs ? 5s : 100 * referee_.slowest(), 600ms, 7s);

        deadline_ = allowance * 0.6;
        shrink_from(plan_.failures.front());
        deadline_ = std::min(stopwatch_.elapsed() + allowance * 0.3, allowance * 0.8);
        try_smallest_games();
        deadline_ = allowance;
        for (const Attempt& failure : std::span(plan_.failures).subspan(1))
            if (!done()) shrink_from(failure);

        // The runs above were given less time than the real limit.
        if (!hangs || referee_.attempt(best_.game).verdict == Verdict::kTimeout) return best_;
        return plan_.failures.front();
    }

  private:
    bool done() const {
        return best_.game.wall_size == harness::kMinLegalWall || stopwatch_.elapsed() > deadline_ ||
               system::interrupted();
    }

    void shrink_from(const Attempt& failure) {
        const auto in_time_and_fails = [&](const Game& game) {
            return stopwatch_.elapsed() <= deadline_ && fails(game);
        };
        harness::shrink(failure.game, in_time_and_fails, harness::Polish::kNone);
    }

    void try_smallest_games() {
        constexpr std::uint64_t kMostTries = 3000;
        const harness::Generator tiny(plan_.seed, "tiny");
        for (std::uint64_t index = 0; index < kMostTries && !done(); ++index) fails(tiny(index));
    }

    bool model_sees_failure(const Game& game) const {
        if (!plan_.model) return true;
        const std::optional<Outcome> outcome = plan_.model->play(game);
        if (!outcome) return false;
        return !plan_.model->form->name.empty() || line_of(*outcome) != line_of(play(game));
    }

    bool fails(const Game& game) {
        if (!tried_.insert(to_text(game)).second || !model_sees_failure(game)) return false;
        const bool hangs = best_.verdict == Verdict::kTimeout;
        const auto attempt = [&](const Game& g) {
            return referee_.attempt(g, hangs ? referee_.patience() : 4 * referee_.patience());
        };
        const Attempt tried = attempt(game);
        if (tried.verdict != best_.verdict) return false;
        const bool needs_padding_test =
            plan_.failures.front().game.wall_size == harness::kMaxLegalWall &&
            game.wall_size < harness::kMaxLegalWall;
        if (needs_padding_test && !attempt(padded(game)).behaved_like(tried)) return false;
        if (harness::is_smaller(game, best_.game)) best_ = tried;
        return true;
    }

    Referee& referee_;
    const ReductionPlan& plan_;
    Attempt best_;
    std::set<std::string> tried_;
    system::Stopwatch stopwatch_;
    system::Seconds deadline_{};
};

}  // namespace

Game padded(const Game& game) { return harness::with_wall_size(game, harness::kMaxLegalWall); }

Attempt reduce(Referee& referee, const ReductionPlan& plan) {
    return Reduction(referee, plan).run();
}

}  // namespace ruins::judge
