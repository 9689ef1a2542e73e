#include "fuzz/judge/diagnosis.hpp"

#include "fuzz/base/workers.hpp"
#include "reference/dfs.hpp"

namespace ruins::judge {
namespace {

constexpr std::size_t kMostEntries = 3;

struct Sample {
    const Attempt* attempt;
    Printed printed;
};

/// Most models fall at almost any sample, so short games come first. A failure fells more.
std::vector<Sample> in_testing_order(std::span<const Attempt> attempts) {
    std::vector<Sample> samples;
    // A crash or a hang is a failure of its own, and says nothing of the rules.
    for (const Attempt& attempt : attempts)
        if (attempt.answered()) samples.push_back({&attempt, Printed(attempt.run.output)});
    std::ranges::sort(samples, {}, [](const Sample& sample) {
        return sample.attempt->game.turn_limit * (sample.attempt->failed() ? 1 : 3);
    });
    return samples;
}

bool mostly_has_other_text(std::span<const Sample> samples) {
    const auto count = std::ranges::count_if(samples, [](const Sample& sample) {
        return has_other_text(sample.printed, sample.attempt->game.turn_limit);
    });
    return 2 * count > std::ssize(samples);
}

/// Two entries that set the same part of the rules cannot both hold.
bool compatible(const reference::Mistake* a, const reference::Mistake* b) {
    return Model{{a, b}}.rules() == Model{{b, a}}.rules();
}

/// Each of `smaller` with each later rule mistake that is compatible with it.
std::vector<Model> with_one_more_entry(std::span<const Model> smaller) {
    std::vector<Model> models;
    for (const Model& model : smaller) {
        const auto& held = model.mistakes;
        for (const reference::Mistake& entry : reference::rule_mistakes()) {
            if (!held.empty() && &entry <= held.back()) continue;
            if (!std::ranges::all_of(held, [&](auto* old) { return compatible(old, &entry); }))
                continue;
            models.push_back(model);
            models.back().mistakes.push_back(&entry);
        }
    }
    return models;
}

/// The first of `forms` with which the rules of `model` explain every sample.
std::optional<Diagnosis> fit(Model model, std::vector<const OutputForm*> forms,
                             std::span<const Sample> samples) {
    int explained = 0;
    int failures = 0;
    for (const Sample& sample : samples) {
        const std::optional<Outcome> outcome = model.play(sample.attempt->game);
        if (!outcome) continue;
        const Words scores = words_of(*outcome);
        std::erase_if(forms, [&](auto* form) { return !form->prints(scores, sample.printed); });
        if (forms.empty()) return std::nullopt;
        ++explained;
        failures += static_cast<int>(sample.attempt->failed());
    }
    // A model that is evidence of almost nothing has explained nothing.
    if (failures == 0 || 4 * explained < std::ssize(samples)) return std::nullopt;
    model.form = forms.front();
    return Diagnosis{model, explained};
}

std::vector<std::optional<Diagnosis>> fit_each(std::span<const Model> models,
                                               const std::vector<const OutputForm*>& forms,
                                               std::span<const Sample> samples, int jobs,
                                               const Stop& stop) {
    std::vector<std::optional<Diagnosis>> found(models.size());
    const auto work = [&](int job) {
        for (std::size_t i = job; i < models.size() && !stop.requested(); i += jobs)
            found[i] = fit(models[i], forms, samples);
    };
    run_workers(jobs, work, [] {});
    return found;
}

/// Lower is better.
std::pair<std::size_t, int> cost(const Model& model) {
    int sightings = model.form->sightings;
    for (const reference::Mistake* mistake : model.mistakes) sightings += mistake->sightings;
    return {model.names().size(), -sightings};
}

}  // namespace

reference::Rules Model::rules() const {
    reference::Rules changed;
    for (const reference::Mistake* mistake : mistakes) mistake->apply(changed);
    return changed;
}

std::vector<std::string> Model::names() const {
    std::vector<std::string> all;
    all.reserve(mistakes.size() + 1);
    for (const reference::Mistake* mistake : mistakes) all.emplace_back(mistake->name);
    if (!form->name.empty()) all.emplace_back(form->name);
    return all;
}

std::optional<Outcome> Model::play(const Game& game) const {
    Outcome outcome;
    reference::play_dfs({&game, 1}, {{&outcome, 1}}, rules());
    const bool never_moved = outcome.ending == Ending::kDeadTurn && outcome.turns == 0;
    if (outcome.ending == Ending::kWallExhausted || never_moved) return std::nullopt;
    return outcome;
}

bool Model::shows_on(const Game& game) const {
    const std::optional<Outcome> outcome = play(game);
    return outcome && (mistakes.empty() || line_of(*outcome) != line_of(ruins::play(game)));
}

std::vector<Diagnosis> diagnose(std::span<const Attempt> attempts, int jobs, const Stop& stop) {
    const std::vector<Sample> samples = in_testing_order(attempts);
    if (std::ranges::none_of(samples, &Attempt::failed, &Sample::attempt)) return {};
    const bool noisy = mostly_has_other_text(samples);
    std::vector<const OutputForm*> forms;
    for (const OutputForm& form : output_forms())
        if (noisy || form.name != kDebugPrints) forms.push_back(&form);

    std::vector<Diagnosis> best;
    const auto entries = [&] {
        return best.empty() ? kMostEntries : cost(best.front().model).first;
    };
    std::vector<Model> models(1);
    for (std::size_t size = 0; size <= entries(); ++size) {
        if (size > 0) models = with_one_more_entry(models);
        for (const auto& found : fit_each(
                 models, size < kMostEntries ? forms : std::vector{forms[0]}, samples, jobs, stop))
            if (found) best.push_back(*found);
        std::ranges::sort(best, {}, [](const Diagnosis& found) {
            return std::pair(cost(found.model), found.model.mistakes);
        });
    }
    const std::size_t fewest = entries();
    std::erase_if(best, [&](const Diagnosis& found) {
        return fewest == 0 || cost(found.model).first > fewest || stop.requested();
    });
    return best;
}

int outputs_between(const Model& model, const Model& other, std::span<const Attempt> attempts) {
    return static_cast<int>(std::ranges::count_if(attempts, [&](const Attempt& attempt) {
        if (!attempt.answered() || !model.play(attempt.game)) return false;
        const std::optional<Outcome> outcome = other.play(attempt.game);
        return outcome && !other.form->prints(words_of(*outcome), Printed(attempt.run.output));
    }));
}

}  // namespace ruins::judge
