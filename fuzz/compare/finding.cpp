#include "fuzz/compare/finding.hpp"

#include <ruins/solver.hpp>

#include "fuzz/games/construction.hpp"

namespace ruins::harness {
namespace {

struct Played {
    int turns;
    Situations reached;
};

bool begins_with_relic(const Game& game) { return relics_on(detail::to_bitboard(game.board)) != 0; }

}  // namespace

std::string Finding::text() const {
    std::string all;
    for (const Game& game : games) all += to_text(game);
    return all;
}

Agreement compare_steps(Comparison& comparison, std::span<const Game> games,
                        Comparison::Play play) {
    std::array<std::vector<std::size_t>, 2> rounds;
    for (std::size_t i = 0; i < games.size(); ++i)
        rounds[begins_with_relic(games[i]) ? 1 : 0].push_back(i);

    Agreement result;
    std::vector<Played> played(games.size());
    for (const auto& numbers : rounds) {
        std::vector<Game> copies;
        if (numbers.size() < games.size())
            for (const std::size_t number : numbers) copies.push_back(games[number]);
        const std::span<const Game> round = numbers.size() < games.size() ? copies : games;
        const auto found = comparison.run(round, play);
        if (found && (!result.finding || numbers[found->game] < result.finding->number))
            result.finding = {numbers[found->game],
                              {round.begin(), round.end()},
                              numbers_in(round[found->game]),
                              *found};
        for (std::size_t i = 0; i < (found ? found->game + 1 : round.size()); ++i)
            played[numbers[i]] = {
                comparison.outcome(i).turns,
                situations_in(round[i], comparison.outcome(i), comparison.trace(i))};
    }

    Tally& tally = result.tally;
    tally.games = result.finding ? result.finding->number + 1 : games.size();
    for (const auto& [turns, reached] : std::span(played).first(tally.games)) {
        tally.turns += turns;
        count_in(tally.census, reached);
    }
    if (std::ranges::count(comparison.engines(), reference_engine().name, &Engine::name) > 0)
        tally.turns_against_reference = tally.turns;
    return result;
}

}  // namespace ruins::harness
