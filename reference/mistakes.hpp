// The catalogue: named changes to the rules.
#pragma once

#include <span>
#include <string_view>

#include "reference/rules.hpp"

namespace ruins::reference {

struct Mistake {
    std::string_view name;
    /// In how many of 177 rejected public solutions it was seen (model-labelled). A further form
    /// of a mistake, and one that is merely a step away from those seen, has 0.
    int sightings;
    /// What to tell somebody who has made it, and the same in Korean.
    std::string_view summary;
    std::string_view korean;
    /// Changes only its own part of the rules, so that mistakes combine.
    void (*apply)(Rules&);

    Rules rules() const {
        Rules changed;
        apply(changed);
        return changed;
    }
};

/// What people get wrong.
std::span<const Mistake> rule_mistakes();

/// Those, then what optimised code gets wrong: faults that test the harness, and are no diagnosis.
std::span<const Mistake> catalogue();

}  // namespace ruins::reference
