// Names a solution's mistakes: the fewest catalogue entries that reproduce all of its outputs.
#pragma once

#include "fuzz/check/output_forms.hpp"
#include "fuzz/check/verdict.hpp"
#include "reference/dfs.hpp"
#include "reference/mistakes.hpp"

namespace ruins::check {

/// A guess at how a solution plays and prints.
struct Model {
    std::vector<const reference::Mistake*> mistakes{};
    const OutputForm* form = output_forms().data();

    reference::Rules rules() const;
    std::vector<std::string> names() const;

    /// Nothing if it runs off the wall or cannot make a first move. Real programs then crash, wrap
    /// round or hang, so such a game is no evidence either way.
    std::optional<Outcome> play(const Game& game, reference::Memory* memory = nullptr) const;

    /// Whether `game` can illustrate it: a mistake in the rules must change the scores.
    bool shows_on(const Game& game) const;
};

struct Diagnosis {
    Model model;
    int outputs_explained = 0;  ///< Every one of those that are evidence.
    /// Only the form of the output is known, and it may hide any other mistake.
    bool form_only = false;
};

/// The models with the fewest entries, at most three, that reproduce every answer among `attempts`,
/// a wrong one included. The commonest comes first. Walls should be long, to keep mistaken play
/// from running off.
std::vector<Diagnosis> diagnose(std::span<const Attempt> attempts, int jobs = 1,
                                const Stop& stop = {});

/// How many of the outputs that `model` explains `other` does not.
int outputs_between(const Model& model, const Model& other, std::span<const Attempt> attempts);

}  // namespace ruins::check
