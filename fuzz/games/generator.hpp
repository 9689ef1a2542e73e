#pragma once

#include <ruins/game.hpp>

#include <string_view>
#include <vector>

#include "fuzz/base/random.hpp"

namespace ruins::harness {

struct Recipe;

/// A setting of the builder, with a name.
struct Profile {
    std::string_view name;
    /// Its share of the default mix, before the seed varies it.
    int weight;
    std::string_view summary;
    Recipe (*recipe)(Random&);
    /// If set, games are built until this takes one, in which so many turns score.
    bool (*keeps)(const Game&, int turns) = nullptr;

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

    /// `before` may end with the games just before it, which spares making one of them again.
    void make(std::uint64_t index, Game& game, std::span<const Game> before = {}) const;

    /// Some games of the mix nearly repeat the one so many places before. For the others, 0.
    int distance_to_model(std::uint64_t index) const;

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
