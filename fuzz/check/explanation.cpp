#include "fuzz/check/explanation.hpp"

#include <map>

#include "fuzz/finding/minimise.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/subject/complaints.hpp"

namespace ruins::check {
namespace {

struct Evidence {
    Cause cause;
    Attempts seen;  ///< Every run on the way, beginning with the first failure.
};

bool is_wrong_answer(const Attempt& attempt) { return attempt.verdict == Verdict::kWrongAnswer; }

std::optional<Diagnosis> form_alone(const Attempts& attempts) {
    const OutputForm* const form = evident_form(attempts);
    return form ? std::optional(Diagnosis{.model = {.form = form}, .form_only = true})
                : std::nullopt;
}

/// The user's games are too few to name a rule by, and no others may be played.
Evidence gather_evidence_within_own_games(const Case& c) {
    const std::uint64_t own = std::min(c.plan.own_games.size(), c.plan.games.value_or(UINT64_MAX));
    const std::uint64_t end = std::min(c.plan.kept_games.size() + own, c.passed + fewest_games());
    std::vector<Game> games;
    for (std::uint64_t number = c.passed + 1; number < end; ++number)
        games.push_back(*planned_game(c.plan, number));
    Attempts seen{c.first};
    append(seen, c.runner.attempt_each(games));
    return {{.diagnosis = form_alone(seen), .cut_short = true}, seen};
}

/// For a failure too rare for the probes, what many games have in common may yet tell the stage.
Evidence with_more_games(const Case& c, Evidence evidence) {
    std::array<Game, 40> games;
    for (int next = 0;
         next < c.budget.games_for_a_rare_failure && may_yet_show_a_stage(evidence.seen);) {
        for (Game& game : games) game = evidence_game(c.plan.seed + 1, next++);
        const Attempts played = c.runner.attempt_each(games);
        append(evidence.seen, played);
        if (played.size() < games.size() || std::ranges::any_of(played, &Attempt::hit_limit)) break;
    }
    Cause& cause = evidence.cause;
    cause.observations = observe(evidence.seen, c.passed);
    if (cause.observations == Observations{kPicksAnotherTiedMove}) cause.stages = {Stage::kTies};
    if (cause.observations == Observations{kFailsOnlyWithDeadTurn}) cause.stages = {Stage::kStop};
    cause.cut_short |= c.runner.time_is_up();
    return evidence;
}

/// A name if there is one, else a habit, else the stage.
Evidence gather_evidence(const Case& c) {
    // This comes first, as such a program often hangs on every ordinary game.
    if (c.passed == 0)
        if (Observations habit = find_test_count(c.runner); !habit.empty())
            return {{.observations = std::move(habit)}, {c.first}};
    const Naming naming =
        name_mistakes(c.runner, c.plan.seed, c.first, c.budget.outputs_to_explain);
    Evidence evidence{{.diagnosis = naming.diagnosis, .cut_short = naming.cut_short}, {c.first}};
    auto& [cause, seen] = evidence;
    append(seen, naming.evidence);
    if (cause.diagnosis) {
        cause.stages = stages_of(cause.diagnosis->model.rules());
        if (cause.diagnosis->model.form->name == kDebugPrints)
            cause.observations = observe(seen, c.passed);
        return evidence;
    }
    const bool ever_ends = !std::ranges::all_of(seen, &Attempt::hit_limit);
    // A program with such a habit is right only by luck.
    constexpr std::uint64_t kMostLuck = 4;
    if (c.passed <= kMostLuck && ever_ends && !c.runner.time_is_up())
        if (Observations habit = find_habit(c.runner, seen); !habit.empty())
            return {{.observations = std::move(habit)}, {c.first}};

    cause.diagnosis = form_alone(seen);
    const ScoreReader read = score_reader(seen);
    const auto misplays = [&](const Attempt& a) {
        const Printed printed(a.run.output);
        return is_wrong_answer(a) && printed.*read != words_of(a.answer) &&
               !(cause.diagnosis &&
                 cause.diagnosis->model.form->prints(words_of(a.answer), printed));
    };
    const bool noisy = is_mostly_noise(seen);
    if (noisy && !cause.diagnosis) {
        cause.observations = {kAnswerNotInOutput};
        return evidence;
    }
    cause.has_no_name =
        !naming.cut_short && !noisy && read != nullptr && std::ranges::any_of(seen, misplays);
    if (read && ever_ends) {
        cause.placement = find_stage(c.runner, read, noisy || prints_one_number(seen));
        cause.stages = cause.placement->stages;
        cause.cut_short |= cause.placement->cut_short;
        append(seen, cause.placement->attempts);
        const bool reached_ties =
            cause.placement->passed.size() >= static_cast<std::size_t>(Level::kTies);
        if (cause.stages.empty() && reached_ties && cause.has_no_name)
            return with_more_games(c, evidence);
    }
    cause.observations = observe(seen, c.passed);
    return evidence;
}

/// The kinds of failure seen. The one that the cause explains comes first, and wrong numbers matter
/// more than how they are printed.
std::vector<Verdict> kinds_of_failure(const Evidence& evidence) {
    const auto& [cause, seen] = evidence;
    std::vector<Verdict> kinds;
    const auto add = [&](Verdict verdict) {
        if (verdict != Verdict::kAgrees && std::ranges::count(kinds, verdict) == 0 &&
            std::ranges::count(seen, verdict, &Attempt::verdict) > 0)
            kinds.push_back(verdict);
    };
    if (cause.placement && cause.placement->example) add(cause.placement->example->verdict);
    if (cause.diagnosis || !cause.stages.empty() || seen.front().answered())
        add(Verdict::kWrongAnswer);
    if (cause.diagnosis) add(Verdict::kWrongFormat);
    for (const Attempt& attempt : seen) add(attempt.verdict);
    return kinds;
}

/// The failure of one kind that shows soonest. A padded one if there is any, as that owes nothing
/// to a short wall.
Attempt soonest_failure(Verdict kind, const Attempts& seen, const std::optional<Model>& model) {
    Attempts failures;
    std::ranges::copy_if(seen, std::back_inserter(failures),
                         [&](const Attempt& a) { return a.verdict == kind; });
    const auto prefer = [&](auto wanted) {
        if (std::ranges::any_of(failures, wanted)) std::erase_if(failures, std::not_fn(wanted));
    };
    if (model)
        prefer([&](const Attempt& a) {
            return is_wrong_answer(a) ? model->shows_on(a.game) : model->play(a.game).has_value();
        });
    prefer([](const Attempt& a) { return a.game.wall_size == harness::kMaxLegalWall; });
    return std::ranges::min(failures, {}, [](const Attempt& failure) {
        return std::tuple(first_wrong_turn(failure).value_or(failure.answer.turns),
                          harness::pieces_used(failure.answer), failure.game.board);
    });
}

/// Failures of one kind that might be shown, the best first.
Attempts candidates_for(const Case& c, Verdict kind, Evidence& evidence, bool is_main) {
    auto& [cause, seen] = evidence;
    const std::optional<Model> model = exact_model(cause);
    const Attempt soonest = soonest_failure(kind, seen, model);
    Attempts candidates;
    if (cause.placement && cause.placement->example && cause.placement->example->verdict == kind) {
        candidates.push_back(*cause.placement->example);
    } else if (seen.size() > 1 && c.plan.own_games.empty() && !cause.may_explain(soonest)) {
        const bool explained = model && is_wrong_answer(soonest) && model->shows_on(soonest.game);
        candidates.push_back(minimised(c.runner, c.plan, soonest, explained ? model : std::nullopt,
                                       c.budget.shrinking / (is_main ? 1 : 5), cause.cut_short));
    }
    // A smaller game may hang only for want of time.
    candidates.push_back(c.first.verdict == kind ? c.first : soonest);
    return candidates;
}

/// The best failure of one kind to show, with its line. Nothing if they were the machine's fault.
std::optional<Attempt> example_of(const Case& c, Verdict kind, Evidence& evidence, bool is_main) {
    const Attempts candidates = candidates_for(c, kind, evidence, is_main);
    for (const Attempt& candidate : candidates) {
        if (candidate.answered() || c.runner.stop().requested()) break;
        // The search has tried this one twice, and only a verdict is worth a third wait.
        if (!is_main && candidate.is_doubtful() && candidate.game == c.first.game &&
            c.first.verdict == kind)
            return c.first;
        Attempt again = c.runner.locate(candidate);
        if (again.verdict == kind) return again;
        if (!candidate.is_doubtful()) return candidate;
        // With its full time, it got as far as a failure of another kind.
        if (again.failed() && !again.answered()) return again;
    }
    if (!candidates.front().is_doubtful()) return candidates.front();
    return c.runner.stop().requested() && c.first.verdict == kind ? std::optional(c.first)
                                                                  : std::nullopt;
}

}  // namespace

Attempt minimised(ProgramRunner& runner, const CheckPlan& plan, const Attempt& failure,
                  const std::optional<Model>& model, int runs, bool& cut_short) {
    std::map<std::string, Attempt> failures{{to_text(failure.game), failure}};
    // More numbers than turns may be an echo of the input, which changes with the wall.
    const bool may_echo = std::ssize(Printed(failure.run.output).numbers) > failure.game.turn_limit;
    const auto test = [&](std::string_view input, Wait wait) -> std::optional<harness::Finding> {
        const Attempt tried = runner.attempt(parse(input), wait);
        // Running off a short wall would be another failure, and of our making.
        const bool lost_padding =
            failure.game == padded(failure.game) && tried.game != padded(tried.game);
        if (tried.verdict == failure.verdict && lost_padding) {
            const Attempt longer = runner.attempt(padded(tried.game), wait);
            if (may_echo ? longer.verdict != tried.verdict : !longer.behaved_like(tried))
                return std::nullopt;
        }
        if (tried.failed()) failures.emplace(input, tried);
        return finding_of(tried);
    };
    const auto is_promising = [&](const Game& game) { return !model || model->shows_on(game); };
    const harness::Finding small =
        minimise(*finding_of(failure), test,
                 {runs, plan.search_time / 6, harness::Polish::kNone, is_promising}, runner.stop());
    cut_short |= small.cut_short;
    return failures.at(small.input);
}

std::optional<Model> exact_model(const Cause& cause) {
    return cause.diagnosis && !cause.diagnosis->form_only ? std::optional(cause.diagnosis->model)
                                                          : std::nullopt;
}

bool Cause::may_explain(const Attempt& failure) const {
    const std::optional<Model> model = exact_model(*this);
    return model && !model->play(failure.game);
}

std::optional<Attempt> second_opinion(ProgramRunner& runner, const Attempt& attempt, int runs) {
    for (int run = 0; run < runs && !attempt.hit_limit(); ++run) {
        Attempt again = runner.attempt(attempt.game);
        if (runner.stop().requested()) break;
        if (!again.behaved_like(attempt) && !again.is_doubtful()) return again;
        if (again.hit_limit()) break;
    }
    return std::nullopt;
}

CheckResult explain(const Case& c) {
    if (c.first.verdict == Verdict::kMissingFile)
        return {
            .verdict = c.first.verdict,
            .detail = missing_file_complaint(c.first.run.errors).value_or(c.first.run.other_file),
            .counterexample = c.first};
    c.runner.allow(c.plan.search_time);
    Evidence evidence =
        c.plan.own_games.empty() ? gather_evidence(c) : gather_evidence_within_own_games(c);
    Attempts failures;
    for (const Verdict kind : kinds_of_failure(evidence))
        if (const auto example = example_of(c, kind, evidence, failures.empty());
            example && std::ranges::count(failures, example->verdict, &Attempt::verdict) == 0)
            failures.push_back(*example);
    if (failures.empty()) return {};

    const Attempt& main = failures.front();
    // Outputs that a model explains do not vary, and a habit may well feed on unset variables.
    const std::optional<Model> model = exact_model(evidence.cause);
    const bool is_settled = (model && model->form->name != kDebugPrints) ||
                            (evidence.seen.size() == 1 && !evidence.cause.observations.empty());
    if (const auto other =
            is_settled ? std::nullopt : second_opinion(c.runner, main, c.budget.second_opinions))
        return {.verdict = Verdict::kNondeterministic,
                .counterexample = main,
                .second_opinion = other,
                .also = {failures.begin() + 1, failures.end()}};
    const auto passed_when_padded = [&](const Attempt& a) {
        return !a.failed() && a.game == padded(main.game);
    };
    return {.verdict = main.verdict,
            .counterexample = main,
            .also = {failures.begin() + 1, failures.end()},
            .needs_short_wall = std::ranges::any_of(evidence.seen, passed_when_padded),
            .cause = evidence.cause,
            .cut_short = evidence.cause.cut_short};
}

}  // namespace ruins::check
