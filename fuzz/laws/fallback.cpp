#include "fuzz/laws/fallback.hpp"

#include "fuzz/games/legality.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {

std::shared_ptr<Subject> with_fallback(Subject& subject, const Limits& limits) {
    const auto play_afresh = [&subject, limits](const GameBatch& batch, const Results& results) {
        subject.restart();
        if (const auto fault = subject.play(batch, results, limits).fault) throw Fault(*fault);
    };
    const Traits& traits = subject.traits;
    if (traits.takes_illegal_games && traits.tells_ending)
        return make_engine(subject.id, play_afresh, traits);

    const auto play = [=](const GameBatch& batch, const Results& ours) {
        fastest_engine()->play(batch, ours, {});
        std::vector<std::size_t> places;
        std::vector<Game> games;
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (!traits.takes_illegal_games && !keeps_promises(batch.games[i], ours.outcomes[i]))
                continue;
            places.push_back(i);
            games.push_back(batch.games[i]);
        }
        std::vector<Outcome> outcomes(games.size());
        std::vector<Trace> traces(ours.traces.empty() ? 0 : games.size());
        play_afresh({games}, {outcomes, traces});
        for (std::size_t i = 0; i < games.size(); ++i) {
            Outcome& outcome = ours.outcomes[places[i]];
            if (!std::ranges::equal(outcome.turn_scores(), outcomes[i].turn_scores()))
                outcome = outcomes[i];
            if (!traces.empty()) ours.traces[places[i]] = traces[i];
        }
    };
    return make_engine(subject.id, play, traits);
}

}  // namespace ruins::harness
