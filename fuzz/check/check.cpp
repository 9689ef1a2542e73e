#include "fuzz/check/check.hpp"

#include "fuzz/base/text.hpp"
#include "fuzz/check/explanation.hpp"
#include "fuzz/check/sanitizers.hpp"
#include "fuzz/subject/complaints.hpp"

namespace ruins::check {
namespace {

struct Search {
    std::uint64_t games = 0;  ///< Up to and with the one that failed.
    Seconds time{};
    std::optional<Attempt> failure{};
    bool read_by_name = false;  ///< Whether some run took its game from input.txt.
};

bool wants(const CheckPlan& plan, std::uint64_t number, Seconds elapsed) {
    if (number < plan.kept_games.size()) return true;
    number -= plan.kept_games.size();
    if (plan.games) return number < *plan.games;
    if (plan.time) return number == 0 || elapsed < *plan.time;
    return !plan.own_games.empty() || number < fewest_games() || elapsed < plan.usual_time;
}

/// Goes on from `found` to the lowest-numbered failure that is not the machine's fault.
void search(ProgramRunner& runner, const CheckPlan& plan, Search& found) {
    const Stopwatch stopwatch;
    const auto elapsed = [&, before = found.time] { return before + stopwatch.elapsed(); };
    for (found.failure.reset(); !found.failure;) {
        const std::uint64_t first = found.games;
        const auto source = [&](std::uint64_t offset) {
            return wants(plan, first + offset, elapsed()) ? planned_game(plan, first + offset)
                                                          : std::nullopt;
        };
        std::optional<Attempt> failure;
        const auto take = [&](Attempt attempt) {
            ++found.games;
            found.read_by_name |= attempt.run.read_by_name;
            if (attempt.failed()) failure = std::move(attempt);
            return !failure;
        };
        runner.attempt_many(source, take, [&] { plan.on_progress(found.games); });
        if (!failure) break;
        if (failure->is_doubtful()) failure = runner.locate(*failure);
        // A repeat that Ctrl-C cut short has not passed.
        if (failure->was_interrupted()) --found.games;
        if (failure->failed()) found.failure = failure;
    }
    found.time = elapsed();
}

void require_arguments(const Submission& submission, const Attempt& failure) {
    for (const std::string& word : submission.absent_arguments)
        if (missing_file_complaint(failure.run.errors).value_or("").find(word) != std::string::npos)
            throw std::invalid_argument(
                "the command does not find " + word +
                ". It runs in an empty folder, so name a file by a whole argument or a full path.");
}

CheckResult examine(ProgramRunner& runner, const Submission& submission, const CheckPlan& plan,
                    bool may_reuse) {
    CheckResult result;
    Search found;
    runner.allow_reuse(may_reuse);
    do {
        search(runner, plan, found);
        if (!found.failure) break;
        if (found.games == 1) require_arguments(submission, *found.failure);
        plan.on_failure(found.games, found.failure->verdict);
        const bool is_cheap =
            submission.runs_are_cheap || (may_reuse && runner.saw_reused_process());
        const Budget budget = is_cheap ? kFullBudget : kSmallBudget;
        result = explain({runner, plan, budget, *found.failure, found.games - 1});
    } while (!result.counterexample);
    result.games = found.games;
    result.search_took = found.time;

    result.warnings = submission.warnings;
    if (found.read_by_name) result.warnings.push_back({Warning::Kind::kReadsInputFile});
    if (runner.stalls() > 0)
        result.warnings.push_back({Warning::Kind::kStalled, std::to_string(runner.stalls())});
    return result;
}

/// Whether processes of their own bear out what a reused one showed. Theirs become the runs to
/// show.
bool confirm(ProgramRunner& runner, const CheckPlan& plan, CheckResult& result) {
    runner.allow_reuse(false);
    if (!result.counterexample) {
        constexpr std::uint64_t kGamesToRepeat = 2;
        for (std::uint64_t number = 0; number < std::min(result.games, kGamesToRepeat); ++number)
            if (runner.attempt(*planned_game(plan, number)).failed()) return false;
        return true;
    }
    const auto holds = [&](Attempt& shown) {
        if (!shown.run.reused) return true;
        const Attempt again = runner.attempt(shown.game);
        if (runner.stop().requested()) return true;
        if (!again.behaved_like(shown)) return false;
        shown = again;
        return true;
    };
    if (result.second_opinion)
        return !result.counterexample->run.reused && !result.second_opinion->run.reused;
    return holds(*result.counterexample) && std::ranges::all_of(result.also, holds);
}

/// For a `first` result that was not borne out. A failure that cannot be found again is put down to
/// the reused process only if it happens there every time.
CheckResult examine_again(ProgramRunner& runner, const Submission& submission, CheckPlan plan,
                          CheckResult first) {
    constexpr int kRuns = 40;
    if (first.counterexample) plan.on_failure = [](std::uint64_t, Verdict) {};
    CheckResult again = examine(runner, submission, plan, false);
    if (again.counterexample || !first.counterexample) return again;
    if (runner.stop().requested()) return first;
    runner.allow_reuse(true);
    first.second_opinion = second_opinion(runner, *first.counterexample, kRuns);
    if (!first.second_opinion) return again;
    first.verdict = Verdict::kNondeterministic;
    first.cause = {};
    first.also = {};
    return first;
}

bool is_cured_by_more_stack(const Submission& submission, const CheckPlan& plan,
                            const Attempt& failure, const Stop& stop) {
    if (failure.verdict != Verdict::kCrash || !submission.with_large_stack) return false;
    const bool may_be_the_stack = failure.run.fault->signal.starts_with("SIGSEGV") ||
                                  line_with(failure.run.errors, {"StackOverflowError"});
    return may_be_the_stack && ProgramRunner(submission.with_large_stack(), plan.limits, 1, stop)
                                   .attempt(failure.game)
                                   .answered();
}

/// A program that catches an exception may print too little, which is no fault of any stage.
void blame_exception(CheckResult& result) {
    const Attempt& failure = *result.counterexample;
    if (failure.answered() && shows_exception(failure.run.errors) && !exact_model(result.cause))
        result.cause = {.observations = {kPrintsException}};
}

/// The second build costs as much as all the rest, so it is left out where the cause is known.
bool wants_sanitizers(const CheckPlan& plan, const CheckResult& result) {
    if (plan.sanitize || !result.counterexample) return plan.sanitize.value_or(true);
    if (exact_model(result.cause) || result.counterexample->hit_limit()) return false;
    const bool is_placed = result.cause.stages.size() == 1 || result.cause.stages.size() == 2;
    return result.verdict == Verdict::kCrash || result.verdict == Verdict::kNondeterministic ||
           (result.verdict == Verdict::kWrongAnswer && !is_placed &&
            result.cause.observations.empty());
}

}  // namespace

std::optional<int> CheckResult::line() const {
    if (counterexample && counterexample->line()) return counterexample->line();
    for (const Attempt& failure : also)
        if (failure.run.line() && !cause.may_explain(failure)) return failure.run.line();
    return std::nullopt;
}

harness::Finding CheckResult::finding(const harness::Conditions& conditions) const {
    harness::Finding found = *finding_of(*counterexample);
    found.signature.subject = conditions.subject;
    found.conditions = conditions;
    if (verdict == Verdict::kMemoryError) {
        found.conditions.sanitized = true;
        found.conditions.limits = with_room_for_sanitizers(conditions.limits);
    }
    if (cause.diagnosis) found.evidence.mistakes = cause.diagnosis->model.names();
    found.tried = second_opinion ? 2 : 1;
    found.failed = 1;  // A second opinion differs, so that finding is flaky.
    found.cut_short = cut_short;
    return found;
}

harness::Test check_test(const Submission& submission, const harness::Conditions& conditions,
                         const Stop& stop) {
    const auto runner =
        std::make_shared<ProgramRunner>(submission.subject, conditions.limits, 1, stop);
    return [=](std::string_view input, Wait wait) -> std::optional<harness::Finding> {
        Attempt attempt = runner->attempt(parse(input), wait);
        if (attempt.run.fault && wait == Wait::kFull && !conditions.sanitized)
            attempt = runner->locate(attempt);
        if (!attempt.failed()) return std::nullopt;
        return CheckResult{.counterexample = attempt}.finding(conditions);
    };
}

CheckResult check(const Submission& submission, const CheckPlan& plan, const Stop& stop) {
    if (submission.compile_error)
        return {.verdict = Verdict::kCompileError, .detail = *submission.compile_error};
    ProgramRunner runner(submission.subject, plan.limits, plan.jobs, stop);
    CheckResult result = examine(runner, submission, plan, plan.own_games.empty());
    if (runner.saw_reused_process() && !confirm(runner, plan, result))
        result = examine_again(runner, submission, plan, std::move(result));
    const auto& [slowest, most_memory, exception] = runner.right_runs();
    result.slowest_run = slowest;
    result.most_memory = most_memory;
    if (result.counterexample) {
        blame_exception(result);
        result.needs_more_stack =
            is_cured_by_more_stack(submission, plan, *result.counterexample, stop);
    } else if (!exception.empty()) {
        result.warnings.push_back({Warning::Kind::kException, abridged(exception)});
    }
    if (submission.sanitized && wants_sanitizers(plan, result) && !stop.requested())
        add_sanitized_pass(runner, submission, plan, result, stop);
    result.interrupted = stop.requested();
    if (result.interrupted && !result.counterexample) result.verdict = Verdict::kIncomplete;
    result.cut_short |= result.interrupted ||
                        (!result.counterexample && plan.time && result.games < games_due(plan));
    return result;
}

}  // namespace ruins::check
