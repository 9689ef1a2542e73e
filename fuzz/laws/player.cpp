#include "fuzz/laws/player.hpp"

#include "fuzz/games/legality.hpp"

namespace ruins::harness {

std::vector<Outcome> Player::outcomes(std::span<const Game> games) const {
    std::vector<Outcome> all(games.size());
    play(games, {all});
    return all;
}

Playthrough Player::playthrough(const Game& game) const {
    Playthrough played;
    play({&game, 1}, {{&played.outcome, 1}, {&played.trace, 1}});
    return played;
}

void Player::play_as_it_can(const GameBatch& batch, const Results& results) const {
    subject_.restart();
    if (const auto fault = subject_.play(batch, results, limits_).fault) throw Faulted(*fault);
}

void Player::play(std::span<const Game> games, const Results& results) const {
    detail::PackedGames packed;
    packed.assign(games);
    if (traits().takes_illegal_games && traits().tells_ending) {
        play_as_it_can({games, packed.view()}, results);
        return;
    }
    fastest_engine()->play({games, packed.view()}, results, {});
    std::vector<std::size_t> places;
    std::vector<Game> taken;
    for (std::size_t i = 0; i < games.size(); ++i) {
        if (!traits().takes_illegal_games && !keeps_promises(games[i], results.outcomes[i]))
            continue;
        places.push_back(i);
        taken.push_back(games[i]);
    }
    std::vector<Outcome> answers(taken.size());
    std::vector<Trace> traces(results.traces.empty() ? 0 : taken.size());
    play_as_it_can({taken}, {answers, traces});
    for (std::size_t i = 0; i < taken.size(); ++i) {
        Outcome& ours = results.outcomes[places[i]];
        if (!std::ranges::equal(ours.turn_scores(), answers[i].turn_scores())) ours = answers[i];
        if (!traces.empty()) results.traces[places[i]] = traces[i];
    }
}

}  // namespace ruins::harness
