#include "fuzz/check/plan.hpp"

#include <ruins/solver.hpp>

#include "fuzz/check/probes.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/games/shrinker.hpp"

namespace ruins::check {

Game padded(const Game& game) { return harness::with_wall_size(game, harness::kMaxLegalWall); }

Game search_game(std::uint64_t seed, std::uint64_t number) {
    static const std::vector<Game> built_in = harness::built_in_games();
    if (number < built_in.size()) return built_in[number];
    // A launch costs the same for any game, and a slow solution gets only a few hundred. So the
    // profiles take turns in a third of them, and the longest of three games is played.
    const auto profiles = harness::profiles();
    const std::array<std::string_view, 3> names{"uniform", "swarm",
                                                profiles[number / 3 % profiles.size()].name};
    const harness::Generator generator(seed, names[number % names.size()]);
    return std::ranges::max(
        {generator(3 * number), generator(3 * number + 1), generator(3 * number + 2)}, {},
        [](const Game& game) { return play(game).turns; });
}

std::vector<Game> opening_games() {
    using enum Level;
    constexpr auto kChosen = std::to_array<std::pair<Level, int>>({{kMoves, 5},
                                                                   {kMoves, 15},
                                                                   {kRelics, 20},
                                                                   {kRelics, 30},
                                                                   {kWaves, 1},
                                                                   {kWaves, 3},
                                                                   {kChoice, 0},
                                                                   {kTies, 0},
                                                                   {kTies, 2},
                                                                   {kTies, 4},
                                                                   {kTies, 5},
                                                                   {kStop, 3}});
    std::vector<Game> games = harness::built_in_games();
    for (const auto& [level, number] : kChosen) games.insert(games.begin(), probes(level)[number]);
    std::ranges::transform(games, games.begin(), padded);
    return games;
}

Game evidence_game(std::uint64_t seed, std::uint64_t number) {
    constexpr std::array kProfiles{"uniform", "tiny", "few-colours", "dead-turns"};
    return padded(harness::Generator(~seed, kProfiles[number % kProfiles.size()])(number));
}

std::uint64_t fewest_games() {
    static const std::uint64_t games = harness::built_in_games().size() + 100;
    return games;
}

std::uint64_t games_due(const CheckPlan& plan) {
    return plan.kept_games.size() +
           (plan.own_games.empty() ? fewest_games() : plan.own_games.size());
}

std::optional<Game> planned_game(const CheckPlan& plan, std::uint64_t number) {
    if (number < plan.kept_games.size()) return plan.kept_games[number];
    number -= plan.kept_games.size();
    if (!plan.own_games.empty())
        return number < plan.own_games.size() ? std::optional(plan.own_games[number])
                                              : std::nullopt;
    if (plan.profile) return harness::Generator(plan.seed, *plan.profile)(number);
    return search_game(plan.seed, number);
}

}  // namespace ruins::check
