#include "fuzz/compare/comparison.hpp"

#include <utility>

#include "fuzz/base/named.hpp"

namespace ruins::harness {

std::vector<Engine> line_up(std::string_view oracle, std::string_view plant,
                            const detail::InstructionSet& target) {
    const std::vector<Engine> all = engines_for(target);
    std::vector<Engine> chosen{find_named(all, oracle, "engine")};
    const bool with_naive = chosen.front().kind == Engine::Kind::kNaive;
    for (const Engine& engine : all)
        if (engine.name != oracle && (with_naive || engine.kind != Engine::Kind::kNaive))
            chosen.push_back(engine);
    if (!plant.empty()) chosen.push_back(planted(mistake_named(plant)));
    return chosen;
}

Comparison::Comparison(std::vector<Engine> engines, detail::InstructionSet target)
    : engines_(std::move(engines)), target_(std::move(target)), efforts_(engines_.size()) {}

Results Comparison::Buffers::cleared(std::size_t games, bool observed) {
    outcomes.resize(std::max(games, outcomes.size()));
    traces.resize(outcomes.size());
    for (std::size_t i = 0; i < games; ++i) {
        // What the last engine wrote must not pass for the next one's answer.
        Outcome& outcome = outcomes[i];
        std::fill_n(outcome.scores.begin(), std::exchange(outcome.turns, 0), 0);
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
        outcome.ending = static_cast<Ending>(0xFF);
        if (observed) traces[i].clear();
    }
    return {std::span(outcomes).first(games), std::span(traces).first(observed ? games : 0)};
}

std::optional<Disagreement> Comparison::run(std::span<const Game> games) {
    packed_.assign(games, target_);
    const GameBatch batch{games, packed_.view()};
    std::optional<Disagreement> earliest;
    engines_.front().play(batch, expected_.cleared(games.size(), true));
    for (std::size_t engine = 0; engine < engines_.size(); ++engine) {
        if (engine > 0) {
            engines_[engine].play(batch, got_.cleared(games.size(), true));
            compare(engine, games.size(), true, earliest);
        }
        // Unobserved play is other machine code, so it is compared too.
        play_timed(engine, batch);
        compare(engine, games.size(), false, earliest);
    }
    return earliest;
}

void Comparison::play_timed(std::size_t engine, const GameBatch& batch) {
    const Results results = got_.cleared(batch.games.size(), false);
    const system::Stopwatch stopwatch;
    engines_[engine].play(batch, results);
    efforts_[engine].time += stopwatch.elapsed();
    for (const Outcome& outcome : results.outcomes) efforts_[engine].turns += outcome.turns;
}

void Comparison::compare(std::size_t engine, std::size_t games, bool observed,
                         std::optional<Disagreement>& earliest) const {
    for (std::size_t i = 0; i < (earliest ? earliest->game : games); ++i) {
        if (got_.outcomes[i] == expected_.outcomes[i] &&
            (!observed || got_.traces[i] == expected_.traces[i]))
            continue;
        earliest = {i,
                    engine,
                    {expected_.outcomes[i], expected_.traces[i]},
                    {got_.outcomes[i], observed ? got_.traces[i] : Trace{}},
                    !observed};
    }
}

}  // namespace ruins::harness
