#include "fuzz/check/check.hpp"

#include "fuzz/check/explanation.hpp"
#include "fuzz/check/sanitizers.hpp"
#include "fuzz/check/search.hpp"
#include "fuzz/games/built_in.hpp"

namespace ruins::check {
namespace {

void require_arguments(const Submission& submission, const Search& found) {
    if (found.games != 1 || !found.failure) return;
    const auto complaint = missing_file_complaint(found.failure->run.errors);
    for (const std::string& word : submission.absent_arguments)
        if (complaint && complaint->find(word) != std::string::npos)
            throw std::invalid_argument("the command needs " + word + ", which is not here.");
}

CheckResult examine(ProgramRunner& runner, const Submission& submission, const CheckPlan& plan,
                    Sharing sharing) {
    CheckResult result;
    Search found;
    do {
        runner.share(sharing == Sharing::kAll);
        found = search(runner, plan, found);
        if (!found.failure) break;
        require_arguments(submission, found);
        plan.on_failure(found.games, found.failure->verdict);
        const bool is_cheap = (submission.starts_quickly || found.failure->run.resident) &&
                              found.failure->run.exit.time < Seconds(0.2);
        result = explain({runner, plan, is_cheap ? kFullBudget : kSmallBudget, sharing,
                          *found.failure, found.games - 1});
    } while (!result.counterexample);
    result.games = found.games;
    result.search_took = found.time;

    result.warnings = submission.warnings;
    if (found.read_by_name) result.warnings.push_back({Warning::Kind::kReadsInputFile});
    if (runner.stalls() > 0)
        result.warnings.push_back({Warning::Kind::kStalled, std::to_string(runner.stalls())});
    return result;
}

/// Whether processes of their own bear out what a resident one showed. Theirs become the runs to
/// show.
bool confirm(ProgramRunner& runner, CheckResult& result) {
    runner.share(false);
    if (!result.counterexample) {
        const std::vector<Game> games = harness::built_in_games();
        const auto fails = [&](const Game& game) { return runner.attempt(game).failed(); };
        return std::none_of(games.begin(), games.begin() + harness::kStatementExamples, fails);
    }
    const auto holds = [&](Attempt& shown) {
        if (!shown.run.resident) return true;
        const Attempt again = runner.attempt(shown.game);
        if (!again.behaved_like(shown)) return runner.stop().requested();
        shown = again;
        return true;
    };
    if (result.second_opinion)
        return !result.counterexample->run.resident && !result.second_opinion->run.resident;
    return holds(*result.counterexample) && std::ranges::all_of(result.also, holds);
}

/// For a `first` result that was not borne out. A failure that cannot be found again is put down to
/// the resident process only if it happens there every time.
CheckResult examine_again(ProgramRunner& runner, const Submission& submission, CheckPlan plan,
                          CheckResult first) {
    constexpr int kRuns = 40;
    if (first.counterexample) plan.on_failure = [](std::uint64_t, Verdict) {};
    CheckResult again = examine(runner, submission, plan, Sharing::kNone);
    if (again.counterexample || !first.counterexample) return again;
    if (runner.stop().requested()) return first;
    runner.share(true);
    first.second_opinion = second_opinion(runner, *first.counterexample, kRuns);
    if (!first.second_opinion) return again;
    first.verdict = Verdict::kNondeterministic;
    first.cause = {};
    first.also = {};
    return first;
}

/// The second build costs as much as all the rest, so it is left out where the cause is known.
bool wants_sanitizers(const CheckPlan& plan, const CheckResult& result) {
    if (plan.sanitize || !result.counterexample) return true;
    if (exact_model(result.cause) || result.counterexample->hit_limit()) return false;
    const bool is_placed = result.cause.stages.size() == 1 || result.cause.stages.size() == 2;
    return result.verdict == Verdict::kCrash || result.verdict == Verdict::kNondeterministic ||
           (result.verdict == Verdict::kWrongAnswer && !is_placed &&
            result.cause.observations.empty());
}

}  // namespace

std::optional<int> CheckResult::line() const {
    if (counterexample && counterexample->run.line()) return counterexample->run.line();
    for (const Attempt& failure : also)
        if (failure.run.line() && !cause.may_explain(failure)) return failure.run.line();
    return std::nullopt;
}

CheckResult check(const Submission& submission, const CheckPlan& plan, const Stop& stop) {
    if (submission.compile_error)
        return {.verdict = Verdict::kCompileError, .detail = *submission.compile_error};
    ProgramRunner runner(*submission.solution, plan.limits, plan.jobs, stop);
    const Sharing most = submission.starts_quickly ? Sharing::kSearchForTheCause : Sharing::kAll;
    CheckResult result =
        examine(runner, submission, plan, plan.own_games.empty() ? most : Sharing::kNone);
    if (runner.saw_resident_run() && !confirm(runner, result))
        result = examine_again(runner, submission, plan, std::move(result));
    if (submission.sanitized && wants_sanitizers(plan, result) && !stop.requested())
        std::ranges::copy(sanitizer_warnings(submission, plan, result.counterexample, stop),
                          std::back_inserter(result.warnings));
    const std::uint64_t due = plan.own_games.empty() ? fewest_games() : plan.own_games.size();
    result.interrupted = stop.requested();
    result.cut_short |=
        result.interrupted || (!result.counterexample && plan.time && result.games < due);
    return result;
}

}  // namespace ruins::check
