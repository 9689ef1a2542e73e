#pragma once

#include <ruins/game.hpp>

#include <string_view>
#include <vector>

#include "fuzz/base/random.hpp"

namespace ruins::harness {

/// A way of making a legal game. Most aim at a situation that uniform games rarely or never reach.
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

/// The profile that draws from all the others.
inline constexpr std::string_view kMix = "mix";

/// An endless list of games, each of which depends only on the seed, the profile and its index.
class Generator {
  public:
    /// With `playable`, a third of the games are illegal ones.
    explicit Generator(std::uint64_t seed, std::string_view profile = kMix, bool playable = false);

    void make(std::uint64_t index, Game& game) const;

    Game operator()(std::uint64_t index) const {
        Game game;
        make(index, game);
        return game;
    }

    std::vector<Game> first(std::size_t count) const;

  private:
    std::uint64_t seed_;
    bool playable_;
    std::vector<const Profile*> tickets_;  // Each profile as often as its weight.
};

}  // namespace ruins::harness
