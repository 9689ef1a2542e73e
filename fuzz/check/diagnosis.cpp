#include "fuzz/check/diagnosis.hpp"

#include "fuzz/base/workers.hpp"

namespace ruins::check {
namespace {

constexpr std::size_t kMostEntries = 3;

struct Sample {
    const Attempt* attempt;
    Printed printed;
    /// Models tried on it, and ruled out by it. Both begin with a guess: a failure fells more.
    int tried = 3;
    int felled = attempt->failed() ? 3 : 1;

    double turns_per_felling() const { return 1.0 * attempt->game.turn_limit * tried / felled; }
};

/// A crash or a hang is a failure of its own, and says nothing of the rules.
std::vector<Sample> samples_of(std::span<const Attempt> attempts) {
    std::vector<Sample> samples;
    for (const Attempt& attempt : attempts)
        if (attempt.answered()) samples.push_back({&attempt, Printed(attempt.run.output)});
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
                             std::span<Sample> samples, reference::Memory& memory) {
    // The order changes only how soon a wrong model falls.
    if (!std::ranges::is_sorted(samples, {}, &Sample::turns_per_felling))
        std::ranges::sort(samples, {}, &Sample::turns_per_felling);
    int explained = 0;
    int failures = 0;
    for (Sample& sample : samples) {
        ++sample.tried;
        const std::optional<Outcome> outcome = model.play(sample.attempt->game, &memory);
        if (!outcome) continue;
        const Words scores = words_of(*outcome);
        std::erase_if(forms, [&](auto* form) { return !form->prints(scores, sample.printed); });
        if (forms.empty()) {
            ++sample.felled;
            return std::nullopt;
        }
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
        std::vector<Sample> own(samples.begin(), samples.end());
        reference::Memory memory;
        for (std::size_t i = job; i < models.size() && !stop.requested(); i += jobs)
            found[i] = fit(models[i], forms, own, memory);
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

std::optional<Outcome> Model::play(const Game& game, reference::Memory* memory) const {
    Outcome outcome;
    reference::play_dfs({&game, 1}, {{&outcome, 1}}, rules(), memory);
    const bool never_moved = outcome.ending == Ending::kDeadTurn && outcome.turns == 0;
    if (outcome.ending == Ending::kWallExhausted || never_moved) return std::nullopt;
    return outcome;
}

bool Model::shows_on(const Game& game) const {
    const std::optional<Outcome> outcome = play(game);
    return outcome && (mistakes.empty() || line_of(*outcome) != line_of(ruins::play(game)));
}

std::vector<Diagnosis> diagnose(std::span<const Attempt> attempts, int jobs, const Stop& stop) {
    const std::vector<Sample> samples = samples_of(attempts);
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
    return std::ranges::count_if(samples_of(attempts), [&](const Sample& sample) {
        const std::optional<Outcome> outcome = other.play(sample.attempt->game);
        return outcome && !other.form->prints(words_of(*outcome), sample.printed) &&
               model.play(sample.attempt->game);
    });
}

}  // namespace ruins::check
