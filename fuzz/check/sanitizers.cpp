#include "fuzz/check/sanitizers.hpp"

#include <map>

#include "fuzz/base/text.hpp"
#include "fuzz/check/explanation.hpp"
#include "fuzz/games/generator.hpp"

namespace ruins::check {
namespace {

/// The games of the search again, as far as time allows: a run takes ten times as long. Among the
/// first, every other one has a dead turn, where most such slips are made.
std::vector<Game> games_for(const CheckPlan& plan, const CheckResult& result) {
    constexpr std::uint64_t kFewest = 40;
    constexpr std::uint64_t kMost = 500;
    std::vector<Game> games;
    if (result.counterexample) games.push_back(result.counterexample->game);
    std::uint64_t count = result.counterexample ? kFewest : result.games;
    if (plan.own_games.empty()) count = std::clamp(count, kFewest, plan.kept_games.size() + kMost);
    for (std::uint64_t number = 0; number < count; ++number) {
        if (const auto game = planned_game(plan, number)) games.push_back(*game);
        if (plan.own_games.empty() && !plan.profile && number < kFewest / 2)
            games.push_back(harness::Generator(plan.seed, "dead-turns")(number));
    }
    return games;
}

void add_warning(CheckResult& result, const Submission& submission, int line,
                 const std::string& what) {
    const std::string text = fmt::format("{}{}: {}", submission.subject->id.name,
                                         line > 0 ? fmt::format(":{}", line) : "", what);
    if (std::ranges::count(result.warnings, text, &Warning::detail) == 0)
        result.warnings.push_back({Warning::Kind::kSanitizer, text});
}

/// For a failure under the sanitizers, on a game that the search may not have played. True if the
/// usual build fails too: that is then the result.
bool fails_anyway(ProgramRunner& usual, const CheckPlan& plan, const Game& game,
                  CheckResult& result) {
    Attempt attempt = usual.attempt(game);
    if (attempt.is_doubtful()) attempt = usual.locate(attempt);
    if (!attempt.failed()) return false;
    CheckResult found = explain({usual, plan, kFullBudget, attempt, result.games});
    if (!found.counterexample) return false;
    found.games = result.games + 1;
    found.warnings = result.warnings;
    result = found;
    return true;
}

/// What the runs of one sanitized build showed.
struct Seen {
    std::map<int, std::string> reports_by_line;
    std::optional<Attempt> memory_error;
    std::optional<Attempt> failure;  // The first wrong answer, or else the first other failure.
    int runs_ended = 0;
    std::string complaint;

    /// False when it has seen enough.
    bool take(const Attempt& attempt, CheckResult& result) {
        // A report that ends a run has its stack looked up, which takes as long as dozens of runs.
        constexpr int kMostRunsEnded = 8;
        constexpr std::size_t kMostWarnings = 5;
        if (attempt.verdict == Verdict::kMemoryError && !result.counterexample)
            return memory_error = attempt, false;
        if (attempt.failed() && (!failure || (attempt.answered() && !failure->answered())))
            failure = attempt;
        // The sanitized build has the large stack too.
        if (result.counterexample && attempt.game == result.counterexample->game)
            result.needs_more_stack &= attempt.answered() || attempt.run.reports.empty();
        for (const auto& report : attempt.run.reports)
            if (reports_by_line.size() < kMostWarnings)
                reports_by_line.emplace(report.line, report.what);
        ++(attempt.answered() ? result.sanitized_games : runs_ended);
        complaint = line_with(attempt.run.errors, {"Sanitizer", "ASan"}).value_or(complaint);
        return runs_ended < kMostRunsEnded && !attempt.hit_limit();
    }
};

/// False if a report ended runs that fewer checks would let go on.
bool run_pass(ProgramRunner& usual, const Submission& submission, harness::Checks checks,
              const CheckPlan& plan, CheckResult& result, const Stop& stop) {
    constexpr int kRunsToShrink = 24;
    ProgramRunner runner(submission.sanitized(checks), with_room_for_sanitizers(plan.limits),
                         plan.jobs, stop);
    if (plan.own_games.empty()) runner.allow(plan.search_time / 6);
    const std::vector<Game> games = games_for(plan, result);
    Seen seen;
    result.sanitized_games = 0;
    const auto source = [&](std::uint64_t number) {
        return number < games.size() && !runner.time_is_up() ? std::optional(games[number])
                                                             : std::nullopt;
    };
    runner.attempt_many(source, [&](const Attempt& attempt) { return seen.take(attempt, result); });
    for (const auto& [line, what] : seen.reports_by_line)
        add_warning(result, submission, line, what);
    if (seen.memory_error) {
        result.verdict = Verdict::kMemoryError;
        result.counterexample =
            minimised(runner, plan, *seen.memory_error, std::nullopt,
                      plan.own_games.empty() ? kRunsToShrink : 0, result.cut_short);
    } else if (result.counterexample || !seen.failure ||
               fails_anyway(usual, plan, seen.failure->game, result)) {
        return true;
    } else if (seen.runs_ended == 0) {
        result.warnings.push_back({Warning::Kind::kOtherAnswerSanitized});
    } else if (!seen.reports_by_line.empty() && checks != harness::kFewerAndFewerChecks.back()) {
        return false;
    } else if (seen.failure->hit_limit()) {
        throw std::runtime_error(
            "it goes over a limit there. Look for a variable that is never set, as that build "
            "fills those with nonsense, or raise the limit.");
    } else {
        throw std::runtime_error(seen.complaint.empty()
                                     ? fmt::format("it finished only {} of {} games",
                                                   result.sanitized_games, games.size())
                                     : seen.complaint);
    }
    return true;
}

}  // namespace

void add_sanitized_pass(ProgramRunner& usual, const Submission& submission, const CheckPlan& plan,
                        CheckResult& result, const Stop& stop) try {
    for (const harness::Checks checks : harness::kFewerAndFewerChecks)
        if (run_pass(usual, submission, checks, plan, result, stop)) return;
} catch (const std::runtime_error& error) {
    if (stop.requested()) return;
    result.warnings.push_back({Warning::Kind::kNotSanitized, error.what()});
    if (!result.counterexample) result.verdict = Verdict::kIncomplete;
}

harness::Test sanitized_test(const Submission& submission, const harness::Conditions& conditions,
                             const Stop& stop) {
    const auto builds = std::make_shared<std::map<harness::Checks, harness::Test>>();
    const harness::Test usual = check_test(submission, conditions, stop);
    return [=, &stop](std::string_view input, Wait wait) {
        std::optional<harness::Finding> shown;
        for (const harness::Checks checks : harness::kFewerAndFewerChecks) {
            harness::Test& test = (*builds)[checks];
            if (!test) test = check_test({submission.sanitized(checks)}, conditions, stop);
            shown = test(input, wait);
            if (!shown || shown->signature.kind == name_of(Verdict::kMemoryError)) return shown;
        }
        auto anyway = usual(input, wait);
        if (!anyway && !shown->evidence.fault.empty() && !stop.requested())
            throw std::runtime_error("its sanitized build " + shown->evidence.fault);
        return anyway;
    };
}

}  // namespace ruins::check
