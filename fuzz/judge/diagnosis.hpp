// Names a solution's mistakes: the fewest catalogue entries that reproduce all of its outputs.
#pragma once

#include "fuzz/judge/output_forms.hpp"
#include "fuzz/judge/verdict.hpp"
#include "reference/mistakes.hpp"

namespace ruins::judge {

/// A guess at how a solution plays and prints.
struct Model {
    std::vector<const reference::Mistake*> mistakes{};
    const OutputForm* form = output_forms().data();

    reference::Rules rules() const;
    std::vector<std::string> names() const;

    /// Nothing if it runs off the wall or cannot make a first move. Real programs then crash, wrap
    /// round or hang, so such a game is no evidence either way.
    std::optional<Outcome> play(const Game& game) const;
};

struct Diagnosis {
    Model model;
    int outputs_explained;  ///< Every one of those that are evidence.
    /// The scores were only found somewhere in other text, which may hide any other mistake.
    bool loose = false;
};

/// The model of at most three entries, then of the commonest, that explains all of `attempts`,
/// some of which must have failed. Walls should be long, to keep mistaken play from running off.
std::optional<Diagnosis> diagnose(std::span<const Attempt> attempts, int jobs = 1,
                                  const Stop& stop = {});

}  // namespace ruins::judge
