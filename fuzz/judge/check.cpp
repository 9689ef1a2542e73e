#include "fuzz/judge/check.hpp"

#include <map>

#include "fuzz/games/built_in.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/judge/games.hpp"
#include "fuzz/judge/reduction.hpp"
#include "fuzz/judge/sanitizers.hpp"

namespace ruins::judge {
namespace {

using namespace std::chrono_literals;
using Attempts = std::vector<Attempt>;

/// Up to the lowest-numbered failure. A timeout that does not happen again was the machine's fault.
CheckResult hunt(Referee& referee, const CheckPlan& plan) {
    const Stopwatch stopwatch;
    for (std::uint64_t first = 0;;) {
        std::uint64_t played = first;
        std::map<std::uint64_t, Attempt> failures;
        const auto source = [&](std::uint64_t offset) -> std::optional<Game> {
            const bool out_of_time =
                plan.time && first + offset > 0 && stopwatch.elapsed() >= *plan.time;
            if (out_of_time || first + offset >= plan.games) return std::nullopt;
            return hunting_game(plan.seed, first + offset);
        };
        const auto sink = [&](std::uint64_t offset, Attempt attempt) {
            ++played;
            if (attempt.failed()) failures.emplace(first + offset, std::move(attempt));
            return failures.empty();
        };
        referee.attempt_many(source, sink, [&] { plan.on_progress(played); });
        if (failures.empty()) return {.games = played, .hunt_time = stopwatch.elapsed()};
        auto& [number, failure] = *failures.begin();
        first = number + 1;
        if (failure.verdict == Verdict::kTimeout) failure = referee.attempt(failure.game);
        if (failure.failed()) return {failure.verdict, first, stopwatch.elapsed(), "", failure};
    }
}

/// The file that the solution wants in place of its input, or its own complaint about it.
std::optional<std::string> file_at_fault(const Submission& submission, const Attempt& first,
                                         std::uint64_t games) {
    std::optional<std::string> complaint = missing_file_complaint(first.run.errors);
    for (const std::string& word : submission.absent_arguments)
        if (games == 1 && complaint && complaint->find(word) != std::string::npos)
            throw std::invalid_argument("the command needs " + word + ", which is not here.");
    if (first.verdict == Verdict::kMissingFile) return complaint;
    // Many solutions look for a file of their author's, and do well without it. One that finds
    // it may pass the example that it holds.
    const bool lacks_input = games <= harness::kStatementExamples && !first.run.exit.read_input;
    if (!submission.other_file || !lacks_input) return std::nullopt;
    return complaint ? complaint : submission.other_file;
}

/// A run on the same game that ends otherwise. A quick solution gets more chances to show one.
std::optional<Attempt> second_opinion(Referee& referee, const Attempt& attempt) {
    if (attempt.hit_limit()) return std::nullopt;
    const Stopwatch stopwatch;
    for (int run = 0; run < 2 || (run < 12 && stopwatch.elapsed() < 300ms); ++run) {
        Attempt again = referee.attempt(attempt.game);
        if (referee.stop().requested()) break;
        if (!again.behaved_like(attempt) && again.verdict != Verdict::kTimeout) return again;
    }
    return std::nullopt;
}

/// `evidence` with fresh games, until it has `size`. Fewer if the solution is too slow, or if it
/// hits its limits too often, as each such run is dear.
Attempts gather(Referee& referee, std::uint64_t seed, Attempts evidence, std::size_t size) {
    const auto too_dear = [](const auto& attempts) {
        return std::ranges::count(attempts, Verdict::kTimeout, &Attempt::verdict) >= 3 ||
               std::ranges::count_if(attempts, &Attempt::hit_limit) >= 16;
    };
    const Stopwatch stopwatch;
    const std::size_t first = evidence.size();
    std::map<std::size_t, Attempt> early;  // Taken in order, so that jobs do not matter.
    const auto source = [&](std::uint64_t offset) -> std::optional<Game> {
        if (first + offset >= size || stopwatch.elapsed() > 60s) return std::nullopt;
        return evidence_game(seed, first + offset);
    };
    referee.attempt_many(source, [&](std::uint64_t offset, Attempt attempt) {
        early.emplace(first + offset, std::move(attempt));
        while (early.contains(evidence.size()) && !too_dear(evidence))
            evidence.push_back(std::move(early.extract(evidence.size()).mapped()));
        return !too_dear(evidence);
    });
    return evidence;
}

/// A name stands only if it explains enough games to rule out a fit by chance.
std::pair<Attempts, std::optional<Diagnosis>> name_mistakes(Referee& referee, const CheckPlan& plan,
                                                            const Game& failed) {
    constexpr int kGamesToExplain = 124;
    constexpr int kMostRounds = 6;
    Attempts evidence{referee.attempt(padded(failed))};
    for (int round = 0, wanted = kGamesToExplain; round < kMostRounds; ++round) {
        const std::size_t size = evidence.size() + wanted;
        evidence = gather(referee, plan.seed, std::move(evidence), size);
        const auto diagnosis =
            evidence.size() < size ? std::nullopt : diagnose(evidence, plan.jobs, referee.stop());
        if (!diagnosis) break;
        if (diagnosis->outputs_explained >= kGamesToExplain) return {evidence, diagnosis};
        // Games on which the model runs off the wall are made up for.
        wanted = 2 * (kGamesToExplain - diagnosis->outputs_explained) + 4;
    }
    return {evidence, std::nullopt};
}

/// The padded failures that share one verdict, first those that show soonest. It is the
/// earliest verdict, except that wrong numbers matter more than how they are printed.
Attempts failures_to_shrink(const Attempts& evidence, const std::optional<Model>& model) {
    Attempts failures;
    for (const Attempt& attempt : evidence) {
        if (!attempt.failed() || (model && !model->play(attempt.game))) continue;
        if (!failures.empty() && failures.front().verdict == Verdict::kWrongFormat &&
            attempt.verdict == Verdict::kWrongAnswer)
            failures.clear();
        if (failures.empty() || attempt.verdict == failures.front().verdict)
            failures.push_back(attempt);
    }
    std::ranges::stable_sort(failures, {}, [](const Attempt& failure) {
        return std::pair(first_wrong_turn(failure).value_or(failure.answer.turns),
                         harness::pieces_used(failure.answer));
    });
    return failures;
}

/// What the hunt `found`, with the cause and the smallest counterexample that can be had.
CheckResult explain(Referee& referee, const CheckPlan& plan, CheckResult found) {
    const auto with = [&](const Attempt& other_run) {
        return CheckResult{Verdict::kNondeterministic, found.games, found.hunt_time, "",
                           found.counterexample,       other_run};
    };
    const Attempt first = *found.counterexample;
    if (const auto other = second_opinion(referee, first)) return with(*other);
    const auto [evidence, diagnosis] = name_mistakes(referee, plan, first.game);
    found.diagnosis = diagnosis;
    if (!diagnosis) found.observations = observe(evidence, found.games - 1);

    const auto model = diagnosis ? std::optional(diagnosis->model) : std::nullopt;
    const Attempts failures = failures_to_shrink(evidence, model);
    found.needs_short_wall = failures.empty() && !referee.stop().requested();
    found.counterexample =
        reduce(referee, {failures.empty() ? Attempts{first} : failures, model, plan.seed});
    found.verdict = found.counterexample->verdict;
    const auto other = second_opinion(referee, *found.counterexample);
    return other ? with(*other) : found;
}

Words sanitizer_warnings(const Submission& submission, const CheckPlan& plan,
                         const std::optional<Attempt>& failure, const Stop& stop) {
    constexpr std::uint64_t kGames = 100;
    constexpr std::size_t kMostWarnings = 5;
    const Stopwatch stopwatch;
    const auto source = [&](std::uint64_t number) -> std::optional<Game> {
        if (number >= kGames || stopwatch.elapsed() > 5s) return std::nullopt;
        return number == 0 && failure ? failure->game : hunting_game(plan.seed, number);
    };
    Words places;
    Words warnings;
    const auto sink = [&](std::uint64_t, const Attempt& attempt) {
        for (const auto& [place, text] :
             sanitizer_reports(attempt.run.errors, submission.file_name)) {
            if (places.size() == kMostWarnings || std::ranges::count(places, place) > 0) continue;
            places.push_back(place);
            warnings.push_back(text);
        }
        return true;
    };
    const Limits roomy{5 * plan.limits.time, 8 * plan.limits.memory};
    Referee(*submission.sanitized, roomy, plan.jobs, stop).attempt_many(source, sink);
    return warnings;
}

}  // namespace

CheckResult check(const Submission& submission, const CheckPlan& plan, const Stop& stop) {
    if (submission.compile_error)
        return {.verdict = Verdict::kCompileError, .detail = *submission.compile_error};
    Referee referee(*submission.solution, plan.limits, plan.jobs, stop);
    CheckResult result = hunt(referee, plan);
    if (result.counterexample) {
        if (const auto file = file_at_fault(submission, *result.counterexample, result.games))
            std::tie(result.verdict, result.detail) = std::pair(Verdict::kMissingFile, *file);
        plan.on_failure(result.games, result.verdict);
        if (result.verdict != Verdict::kMissingFile) result = explain(referee, plan, result);
    }
    if (submission.sanitized)
        result.sanitizer_warnings =
            sanitizer_warnings(submission, plan, result.counterexample, stop);
    result.interrupted = stop.requested();
    return result;
}

}  // namespace ruins::judge
