#include "fuzz/compare/finding.hpp"

#include <ruins/solver.hpp>

#include <utility>

#include "fuzz/games/legality.hpp"

namespace ruins::harness {
namespace {

struct Played {
    int turns;
    bool fails;
    Situations reached;
};

}  // namespace

std::string Finding::text() const {
    std::string all;
    for (const Game& game : games) all += to_text(game);
    return all;
}

bool Finding::is_legal() const { return harness::is_legal(games[disagreement.game]); }

Finding finding_of(std::uint64_t number, std::span<const Game> neighbours, Disagreement found,
                   const Engines& engines) {
    if (found.entry) neighbours = neighbours.subspan(std::exchange(found.game, 0), 1);
    return {number,
            {neighbours.begin(), neighbours.end()},
            numbers_in(neighbours[found.game]),
            found,
            symptom_of(found, engines)};
}

Agreement compare_steps(Comparison& comparison, std::span<const Game> games, Comparison::Play play,
                        AtFinding at_finding) {
    std::array<std::vector<std::size_t>, 2> rounds;
    for (std::size_t i = 0; i < games.size(); ++i)
        rounds[begins_with_relic(games[i]) ? 1 : 0].push_back(i);

    std::vector<Finding> candidates;
    std::vector<Played> played(games.size());
    for (const auto& numbers : rounds) {
        std::vector<Game> copies;
        if (numbers.size() < games.size())
            for (const std::size_t number : numbers) copies.push_back(games[number]);
        const std::span<const Game> round = numbers.size() < games.size() ? copies : games;
        const Disagreements all = comparison.run_all(round, play);
        Agreement firsts;
        for (const auto& [i, found] : all)
            if (!firsts.has(symptom_of(found, comparison.engines())))
                firsts.add(finding_of(numbers[i], round, found, comparison.engines()));
        std::ranges::move(firsts.findings, std::back_inserter(candidates));
        for (std::size_t i = 0; i < round.size(); ++i)
            played[numbers[i]] = {
                comparison.outcome(i).turns, all.contains(i),
                situations_in(round[i], comparison.outcome(i), comparison.trace(i))};
    }

    Agreement result;
    Tally& tally = result.tally;
    tally.games = games.size();
    std::ranges::sort(candidates, {}, [](const Finding& finding) {
        return std::pair(finding.number, finding.disagreement.engine);
    });
    if (at_finding == AtFinding::kStop && !candidates.empty()) {
        candidates.resize(1);
        tally.games = candidates.front().number + 1;
    }
    for (const Finding& finding : candidates) result.add(finding);
    for (const auto& [turns, fails, reached] : std::span(played).first(tally.games)) {
        tally.turns += turns;
        tally.failing_games += fails ? 1 : 0;
        count_in(tally.census, reached);
    }
    if (std::ranges::count(comparison.engines(), reference_engine().name, &Engine::name) > 0) {
        tally.games_against_reference = tally.games;
        tally.turns_against_reference = tally.turns;
    }
    return result;
}

}  // namespace ruins::harness
