// Ways of making a legal game. Most aim at a situation that uniform games rarely or never reach.
#pragma once

#include <ruins/game.hpp>

#include <string_view>

#include "fuzz/base/random.hpp"

namespace ruins::harness {

struct Profile {
    std::string_view name;
    /// Its share of the default mix, before the seed varies it. Costly profiles have less.
    int weight;
    std::string_view summary;
    /// False if this attempt gave no legal game.
    bool (*attempt)(Game&, Random&);

    void make(Game& game, Random& random) const;
};

std::span<const Profile> profiles();

/// A playable game that most likely breaks a promise of the statement.
void make_illegal(Game& game, Random& random);

}  // namespace ruins::harness
