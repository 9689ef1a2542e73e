#include "fuzz/check/naming.hpp"

#include "fuzz/check/plan.hpp"

namespace ruins::check {
namespace {

/// An unknown mistake that is much like a known one differs from it just where that one shows. So
/// each entry of a name is tried on this many games whose answer it changes.
constexpr int kShowingsWanted = 20;
/// With less than these, not even a search that was cut short gives a name.
constexpr int kFewestShowings = 6;
constexpr int kFewestOutputs = 32;

/// A model that the best must be told from, and on how many more games.
struct Rival {
    Model model;
    int games_wanted;
};

/// `model` without each of its entries in turn.
std::vector<Model> simpler_than(const Model& model) {
    std::vector<Model> models(model.mistakes.size(), model);
    for (std::size_t i = 0; i < models.size(); ++i)
        models[i].mistakes.erase(models[i].mistakes.begin() + i);
    return models;
}

std::vector<Rival> rivals_of(std::span<const Diagnosis> fits, const Attempts& evidence) {
    const Model& best = fits.front().model;
    std::vector<Rival> rivals;
    for (const Model& simpler : simpler_than(best))
        rivals.push_back({simpler, kShowingsWanted - outputs_between(best, simpler, evidence)});
    for (const Diagnosis& other : fits.first(std::min<std::size_t>(fits.size(), 8)).subspan(1))
        rivals.push_back({other.model, 2});
    return rivals;
}

/// Fresh games, from number `next` on: those that tell `best` from `rivals`, and others to make up
/// `count`. None on which `best` is no evidence.
std::vector<Game> telling_games(const Model& best, std::vector<Rival> rivals, int count,
                                std::uint64_t seed, std::uint64_t& next) {
    constexpr int kMostLookedAt = 400;
    std::vector<Game> telling;
    std::vector<Game> others;
    const auto needs_games = [](const Rival& rival) { return rival.games_wanted > 0; };
    const auto needs_others = [&] { return std::ssize(telling) + std::ssize(others) < count; };
    for (int looked = 0;
         looked < kMostLookedAt && (needs_others() || std::ranges::any_of(rivals, needs_games));
         ++looked) {
        const Game game = evidence_game(seed, next++);
        const std::optional<Outcome> outcome = best.play(game);
        if (!outcome) continue;
        bool tells = false;
        for (Rival& rival : rivals) {
            if (!needs_games(rival)) continue;
            const std::optional<Outcome> other = rival.model.play(game);
            if (!other || words_of(*other) == words_of(*outcome)) continue;
            tells = true;
            --rival.games_wanted;
        }
        if (tells || needs_others()) (tells ? telling : others).push_back(game);
    }
    for (std::size_t i = 0; i < others.size() && std::ssize(telling) < count; ++i)
        telling.push_back(others[i]);
    return telling;
}

bool is_well_founded(const Diagnosis& diagnosis, const Attempts& evidence) {
    const Model& model = diagnosis.model;
    std::vector<Model> simpler = simpler_than(model);
    if (!model.form->name.empty()) simpler.push_back({model.mistakes});
    return diagnosis.outputs_explained >= kFewestOutputs &&
           std::ranges::all_of(simpler, [&](const Model& other) {
               return outputs_between(model, other, evidence) >= kFewestShowings;
           });
}

}  // namespace

Naming name_mistakes(ProgramRunner& runner, std::uint64_t seed, const Attempt& failure,
                     int wanted) {
    constexpr int kMostRounds = 5;
    Naming naming;
    std::vector<Game> games = opening_games();
    games.insert(games.begin(), padded(failure.game));
    std::uint64_t next = 0;
    std::vector<Diagnosis> fits;
    for (int round = 0; round < kMostRounds && !games.empty(); ++round) {
        const Attempts played = runner.attempt_each(games);
        append(naming.evidence, played);
        fits = diagnose(naming.evidence, runner.jobs(), runner.stop());
        if (fits.empty()) {
            // Every model falls to a wrong answer for good. Without one, there was nothing to go
            // by.
            const auto is_wrong = [](const Attempt& a) { return a.answered() && a.failed(); };
            naming.cut_short =
                runner.stop().requested() ||
                (played.size() < games.size() && std::ranges::none_of(naming.evidence, is_wrong));
            return naming;
        }
        games = telling_games(fits.front().model, rivals_of(fits, naming.evidence),
                              wanted - fits.front().outputs_explained, seed, next);
        if (runner.time_is_up()) break;
    }
    if (is_well_founded(fits.front(), naming.evidence)) naming.diagnosis = fits.front();
    naming.cut_short = !naming.diagnosis || naming.diagnosis->outputs_explained < wanted;
    return naming;
}

bool can_be_named(const harness::Finding& finding) {
    return finding.conditions.test == "compare" && finding.conditions.has_users_code() &&
           finding.conditions.program.empty() && !finding.conditions.sanitized &&
           finding.tried > 0 && !finding.is_flaky() && finding.evidence.legal &&
           harness::games_of(finding.input).size() == 1;
}

Naming name_mistakes(const std::shared_ptr<harness::Subject>& engine, harness::Finding& finding,
                     const Stop& stop) {
    ProgramRunner runner(engine, finding.conditions.limits, 1, stop);
    runner.allow(Seconds(30));
    const Attempt failure = runner.attempt(parse(finding.input), Wait::kShort);
    Naming naming = name_mistakes(runner, finding.origin.seed, failure, kOutputsForAName);
    if (naming.diagnosis) finding.evidence.mistakes = naming.diagnosis->model.names();
    return naming;
}

}  // namespace ruins::check
