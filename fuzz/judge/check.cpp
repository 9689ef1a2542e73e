#include "fuzz/judge/check.hpp"

#include <set>

#include "fuzz/games/built_in.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/judge/reduction.hpp"

namespace ruins::judge {
namespace {

using namespace std::chrono_literals;

/// A name is fitted to the first few games, and stands only if it explains this many more.
constexpr int kFittingGames = 24;
constexpr int kConfirmingGames = 100;

class Check {
  public:
    Check(const Program& program, const CheckPlan& plan)
        : program_(program), plan_(plan), referee_(program.command, plan.limits, plan.jobs) {}

    CheckResult run() && {
        if (const std::optional<Attempt> failure = hunt()) explain(*failure);
        if (program_.sanitized) collect_sanitizer_warnings();
        return std::move(result_);
    }

  private:
    Game game_number(std::uint64_t number) const {
        if (number < built_in_games().size()) return built_in_games()[number];
        // A launch costs the same for any game, and a slow solution gets only a few hundred. So the
        // rare profiles take every other one, and the longest of three games is played.
        const auto profiles = harness::profiles();
        const harness::Generator generator(
            plan_.seed, number % 2 == 0 ? "uniform" : profiles[number / 2 % profiles.size()].name);
        return std::ranges::max(
            {generator(3 * number), generator(3 * number + 1), generator(3 * number + 2)}, {},
            [](const Game& game) { return play(game).turns; });
    }

    /// The lowest-numbered failure. A timeout that does not happen again was the machine's fault.
    std::optional<Attempt> hunt() {
        const system::Stopwatch stopwatch;
        for (;;) {
            const std::uint64_t first = result_.games;
            std::optional<Attempt> failure;
            std::uint64_t failing = UINT64_MAX;
            const auto source = [&](std::uint64_t offset) -> std::optional<Game> {
                const bool out_of_time =
                    plan_.time && first + offset > 0 && stopwatch.elapsed() >= *plan_.time;
                if (out_of_time || first + offset >= plan_.games) return std::nullopt;
                return game_number(first + offset);
            };
            const auto sink = [&](std::uint64_t offset, Attempt attempt) {
                ++result_.games;
                if (attempt.failed() && first + offset < failing) {
                    failing = first + offset;
                    failure = std::move(attempt);
                }
                return !failure;
            };
            referee_.attempt_many(source, sink, [&] { plan_.on_progress(result_.games); });
            result_.hunt_time = stopwatch.elapsed();
            if (!failure) return std::nullopt;
            result_.games = failing + 1;
            if (failure->verdict == Verdict::kTimeout) failure = referee_.attempt(failure->game);
            if (failure->failed()) return failure;
        }
    }

    void explain(const Attempt& first) {
        accuse(first);
        if (const auto file = file_at_fault(first)) {
            result_.verdict = Verdict::kMissingFile;
            result_.detail = *file;
        }
        plan_.on_failure(result_.games, result_.verdict);
        if (result_.verdict == Verdict::kMissingFile || !repeats(first)) return;

        evidence_.push_back(referee_.attempt(padded(first.game)));
        result_.diagnosis = name_mistakes();
        if (!result_.diagnosis) result_.observations = observe(evidence_, result_.games - 1);

        ReductionPlan reduction{{}, {}, plan_.seed};
        if (result_.diagnosis) reduction.model = result_.diagnosis->model;
        reduction.failures = failures_to_shrink(reduction.model);
        if (reduction.failures.empty()) {
            reduction.failures = {first};
            result_.needs_short_wall = !system::interrupted();
        }
        const Attempt smallest = reduce(referee_, reduction);
        accuse(smallest);
        repeats(smallest);
    }

    /// The file that the solution wants in place of its input, or its own complaint about it.
    std::optional<std::string> file_at_fault(const Attempt& first) const {
        std::optional<std::string> complaint = missing_file_complaint(first.run.errors);
        for (const std::string& word : program_.absent_arguments)
            if (result_.games == 1 && complaint && complaint->find(word) != std::string::npos)
                throw std::invalid_argument("the command needs " + word + ", which is not here.");
        if (first.verdict == Verdict::kMissingFile) return complaint;
        // Many solutions look for a file of their author's, and do well without it. One that finds
        // it may pass the example that it holds.
        const bool lacks_input = result_.games <= kStatementExamples && !first.run.exit.read_input;
        if (!program_.other_file || !lacks_input) return std::nullopt;
        return complaint ? complaint : program_.other_file;
    }

    void accuse(const Attempt& attempt) {
        result_.counterexample = attempt;
        result_.verdict = attempt.verdict;
    }

    /// Runs the game again, a quick solution several times, and says so if the result changes.
    bool repeats(const Attempt& attempt) {
        if (!attempt.answered() && attempt.verdict != Verdict::kCrash) return true;
        const system::Stopwatch stopwatch;
        for (int run = 0; run < 2 || (run < 12 && stopwatch.elapsed() < 300ms); ++run) {
            const Attempt again = referee_.attempt(attempt.game);
            if (system::interrupted()) return false;
            if (again.behaved_like(attempt) || again.verdict == Verdict::kTimeout) continue;
            result_.verdict = Verdict::kNondeterministic;
            result_.second_opinion = again;
            result_.diagnosis.reset();
            result_.observations.clear();
            return false;
        }
        return true;
    }

    /// Adds `count` fresh games to the evidence, in a mix that false fits are known not to survive.
    /// False if the solution is too slow for that.
    bool gather(int count) {
        constexpr std::array kProfiles{"uniform", "tiny", "few-colours", "dead-turns"};
        constexpr auto kMostTime = 60s;
        constexpr auto kMostTimeLost = 4s;
        const std::size_t first = evidence_.size();
        std::vector<std::optional<Attempt>> attempts(count);
        const auto has_time = [&] {
            return gathering_ < kMostTime * plan_.jobs && lost_ < kMostTimeLost;
        };
        const auto source = [&](std::uint64_t offset) -> std::optional<Game> {
            if (offset >= attempts.size() || !has_time()) return std::nullopt;
            const std::uint64_t number = first + offset;
            return padded(harness::Generator(~plan_.seed, kProfiles[number % 4])(number));
        };
        referee_.attempt_many(source, [&](std::uint64_t offset, Attempt attempt) {
            gathering_ += attempt.run.exit.time;
            const bool hit_limit = !attempt.answered() && attempt.verdict != Verdict::kCrash;
            if (hit_limit) lost_ += std::max<system::Seconds>(attempt.run.exit.time, 250ms);
            attempts[offset] = std::move(attempt);
            return true;
        });
        for (auto& attempt : attempts)
            if (attempt) evidence_.push_back(std::move(*attempt));
        return evidence_.size() == first + count;
    }

    std::optional<Diagnosis> name_mistakes() {
        constexpr int kMostRounds = 6;
        int wanted = kFittingGames + kConfirmingGames;
        for (int round = 0; round < kMostRounds && gather(wanted); ++round) {
            std::optional<Diagnosis> diagnosis = diagnose(evidence_, plan_.jobs);
            if (!diagnosis) break;
            // Games on which the model runs off the wall are made up for.
            wanted = kFittingGames + kConfirmingGames - diagnosis->outputs_explained;
            if (wanted <= 0) return diagnosis;
            wanted = 2 * wanted + 4;
        }
        return std::nullopt;
    }

    /// The padded failures that share one verdict, first those that show soonest. It is the
    /// earliest verdict, except that wrong numbers matter more than how they are printed.
    std::vector<Attempt> failures_to_shrink(const std::optional<Model>& model) const {
        std::vector<Attempt> failures;
        for (const Attempt& attempt : evidence_) {
            if (!attempt.failed() || (model && !model->play(attempt.game))) continue;
            if (!failures.empty() && failures.front().verdict == Verdict::kWrongFormat &&
                attempt.verdict == Verdict::kWrongAnswer)
                failures.clear();
            if (failures.empty() || attempt.verdict == failures.front().verdict)
                failures.push_back(attempt);
        }
        std::ranges::sort(failures, {}, [](const Attempt& failure) {
            return std::pair(first_wrong_turn(failure).value_or(failure.answer.turns),
                             harness::pieces_used(failure.answer));
        });
        return failures;
    }

    void collect_sanitizer_warnings() {
        constexpr std::uint64_t kGames = 100;
        constexpr std::size_t kMostWarnings = 5;
        const system::Limits roomy{5 * plan_.limits.time, 8 * plan_.limits.memory};
        const system::Stopwatch stopwatch;
        const auto source = [&](std::uint64_t number) -> std::optional<Game> {
            if (number >= kGames || stopwatch.elapsed() > 5s) return std::nullopt;
            return number == 0 && result_.counterexample ? result_.counterexample->game
                                                         : game_number(number);
        };
        std::set<std::string> places;
        const auto sink = [&](std::uint64_t, const Attempt& attempt) {
            for (SanitizerReport& report :
                 sanitizer_reports(attempt.run.errors, program_.file_name))
                if (places.size() < kMostWarnings && places.insert(report.place).second)
                    result_.sanitizer_warnings.push_back(std::move(report.text));
            return true;
        };
        Referee(*program_.sanitized, roomy, plan_.jobs).attempt_many(source, sink);
    }

    const Program& program_;
    const CheckPlan& plan_;
    Referee referee_;
    CheckResult result_;
    std::vector<Attempt> evidence_;
    system::Seconds gathering_{};
    system::Seconds lost_{};
};

}  // namespace

CheckResult check(const Program& program, const CheckPlan& plan) {
    if (program.compile_error)
        return {.verdict = Verdict::kCompileError, .detail = *program.compile_error};
    return Check(program, plan).run();
}

}  // namespace ruins::judge
