#include "fuzz/finding/minimise.hpp"

#include <map>
#include <sstream>

#include "fuzz/base/random.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {
namespace {

/// How well a game shows a failure. Running off a short wall hides what the subject really prints.
enum class Clarity { kInSteps, kOffTheWall, kInTheAnswer };

Clarity clarity_of(const Evidence& evidence) {
    if (!evidence.shows_in_answer()) return Clarity::kInSteps;
    return evidence.ran_off_wall ? Clarity::kOffTheWall : Clarity::kInTheAnswer;
}

/// Each step offers inputs that are better than the best so far, and any that fails takes its
/// place.
class Minimiser {
  public:
    Minimiser(Finding finding, const Test& test, const Budget& budget, const Stop& stop)
        : best_(std::move(finding)), test_(test), budget_(budget), stop_(stop) {}

    Finding run() {
        Origin origin = best_.origin;
        const std::vector<Game> games = games_of(best_.input);
        if (games.empty()) {
            std::string bytes = best_.input;
            thin_out(bytes, [&](const std::string& fewer) { return fails(fewer); });
        } else if (games.size() == 1 || fails_alone(games)) {
            make_clear();
            origin.numbers = numbers_in(best_game());
            make_small();
        }
        best_.origin = origin;
        best_.cut_short = cut_short_;
        return best_;
    }

  private:
    Game best_game() const { return games_of(best_.input).front(); }

    bool is_spent() {
        if (runs_ >= most_runs_) return true;
        cut_short_ |= stop_.requested() || stopwatch_.elapsed() > budget_.time;
        return cut_short_;
    }

    /// Leaves out halves, then quarters, and so on, for as long as the rest fails.
    template <class List>
    void thin_out(List& list, auto fails) {
        constexpr int kMostTries = 100;
        int tries = 0;
        for (std::size_t width = list.size() / 2; width > 0; width /= 2)
            for (std::size_t at = 0; at < list.size() && width < list.size();) {
                if (++tries > kMostTries || is_spent()) return;
                List fewer = list;
                fewer.erase(fewer.begin() + at, fewer.begin() + std::min(at + width, list.size()));
                if (fails(fewer))
                    list = std::move(fewer);
                else
                    at += width;
            }
    }

    bool fails(const std::string& input, Clarity least = Clarity::kInSteps) {
        // A run that reaches a limit takes as long as dozens of others.
        constexpr int kMostLimitsHit = 12;
        const std::uint64_t key = TextHash().add(input).value;
        if (!seen_.contains(key)) {
            if (is_spent()) return false;
            // Until a run has finished, the test cannot tell a slow subject from one that hangs.
            const Wait wait = runs_ == 0 && !best_.evidence.hit_limit ? Wait::kFull : Wait::kShort;
            const auto& shown = seen_[key] = test_(input, wait);
            runs_ += 1 + (shown && shown->evidence.hit_limit ? budget_.runs / kMostLimitsHit : 0);
        }
        // A run that a signal cut short shows nothing.
        cut_short_ |= stop_.requested();
        if (stop_.requested()) return false;
        const std::optional<Finding>& shown = seen_[key];
        if (!shown || shown->signature != best_.signature || clarity_of(shown->evidence) < least)
            return false;
        // A fuzzer may die on a further game, which a law has made of this one.
        if (shown->input.size() > input.size() &&
            games_of(shown->input).size() > games_of(input).size())
            return false;
        best_ = *shown;
        return true;
    }

    bool fails_as_clearly(std::span<const Game> games) {
        return (games.size() > 1 || (!is_spent() && budget_.is_promising(games.front()))) &&
               fails(text_of(games), clarity_of(best_.evidence));
    }
    bool fails_as_clearly(const Game& game) { return fails_as_clearly({&game, 1}); }

    /// Finds which of `all` the failure needs. True if that is one game.
    bool fails_alone(const std::vector<Game>& all) {
        constexpr std::size_t kMostShrunk = 4;
        const std::string failing =
            text_of({&all[std::min(best_.evidence.game, all.size() - 1)], 1});
        bool repeats = fails(failing);
        for (std::size_t count = 2; !repeats && count / 2 < all.size(); count *= 2)
            repeats = fails(text_of(std::span(all).last(std::min(count, all.size()))));
        if (!repeats && !is_spent()) {
            // The other games do not bring it back, so they are no part of it.
            best_.input = failing;
            best_.evidence.game = 0;
        }
        if (!repeats) return false;

        std::vector<Game> games = games_of(best_.input);
        const auto thin = [&] {
            thin_out(games, [&](const auto& fewer) { return fails(text_of(fewer)); });
            games = games_of(best_.input);
            return games.size() == 1;
        };
        if (thin()) return true;
        if (games.size() > kMostShrunk) return false;
        for (Game& game : games) {
            const auto fails_with = [&](const Game& smaller) {
                game = smaller;
                return fails_as_clearly(games);
            };
            game = shrink(game, fails_with, Polish::kNone, stop_);
        }
        return thin();
    }

    void make_clear() {
        for (const Clarity wanted : {Clarity::kInTheAnswer, clarity_of(best_.evidence)}) {
            if (best_.evidence.legal && clarity_of(best_.evidence) >= wanted) return;
            const auto shows = [&](const Game& game) { return fails(text_of({&game, 1}), wanted); };
            if (legal_stand_in(best_game(), shows, stop_)) return;
        }
    }

    void make_small() {
        const auto shrink_best = [&](Polish polish) {
            if (is_spent()) return;
            shrink(
                best_game(), [&](const Game& game) { return fails_as_clearly(game); }, polish,
                stop_);
        };
        most_runs_ = runs_ + (budget_.runs - runs_) * 6 / 10;
        start_at_the_faulty_turn();
        cut_unused_wall();
        shrink_best(Polish::kNone);
        most_runs_ = budget_.runs;
        try_tiny_games();
        if (budget_.polish == Polish::kLowerPieces || best_game().wall_size > kMinLegalWall)
            shrink_best(budget_.polish);
    }

    /// The turn that makes a mistake is the one that shows it, or not long before. A slow subject
    /// has no time for the shrinker's blind search for it.
    void start_at_the_faulty_turn() {
        const Game whole = best_game();
        const std::vector<Game> starts = resumptions(whole);
        const int shown = std::min(best_.evidence.turn, whole.turn_limit);
        for (int turn = std::min<int>(shown, starts.size()); turn >= 1; --turn) {
            Game game = with_wall_size(starts[turn - 1], whole.wall_size);
            game.turn_limit = shown - turn + 1;
            if (game == whole || (is_legal(game) && fails_as_clearly(game))) return;
        }
    }

    /// Its scores tell how much of the wall the subject took.
    void cut_unused_wall() {
        const Game game = best_game();
        int taken = 0;
        std::istringstream scores(best_.evidence.got.output);
        for (int score = 0; scores >> score;) taken += std::clamp(score, 0, kMaxWall);
        const int size = std::max({taken, pieces_used(outcome_of(game)), kMinLegalWall});
        if (size < game.wall_size) fails_as_clearly(with_wall_size(game, size));
    }

    /// Shrinking can stick at a game that is not small, while a fresh one of the smallest size
    /// fails.
    void try_tiny_games() {
        constexpr int kMostLookedAt = 3000;
        constexpr int kMostRuns = 150;
        if (best_game().wall_size <= kMinLegalWall) return;
        const Generator tiny(0, "tiny");
        const int end = runs_ + std::min(kMostRuns, (budget_.runs - runs_) * 3 / 4);
        for (int index = 0; index < kMostLookedAt && runs_ < end; ++index)
            if (fails_as_clearly(tiny(index))) return;
    }

    Finding best_;
    const Test& test_;
    const Budget& budget_;
    const Stop& stop_;
    Stopwatch stopwatch_;
    std::map<std::uint64_t, std::optional<Finding>> seen_;
    int runs_ = 0;
    int most_runs_ = budget_.runs;
    bool cut_short_ = false;
};

}  // namespace

Finding minimise(Finding finding, const Test& test, const Budget& budget, const Stop& stop) {
    return Minimiser(std::move(finding), test, budget, stop).run();
}

Finding minimise_and_replay(const Finding& finding, const Test& test, const Budget& budget,
                            const Stop& stop) {
    constexpr int kReplays = 8;
    Finding small = minimise(finding, test, budget, stop);
    Replayed again = replay(small, test, small.cut_short ? 1 : kReplays, stop);
    // A smaller game may have hung only for want of time.
    if (again.failed == 0 && small.evidence.hit_limit && small.input != finding.input) {
        small = minimise(finding, test, {.runs = 0}, stop);
        again = replay(small, test, 1, stop);
    }
    if (again.failed > 0) return *again.shown;
    small.failed = 0;
    small.tried = again.tried;
    return small;
}

}  // namespace ruins::harness
