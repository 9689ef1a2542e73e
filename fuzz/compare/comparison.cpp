#include "fuzz/compare/comparison.hpp"

#include <utility>

#include "fuzz/base/named.hpp"

namespace ruins::harness {

// NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
constexpr auto kNoEnding = static_cast<Ending>(0xFF);

Engines line_up(const Engines& all, std::string_view oracle, std::string_view plant) {
    Engines chosen{engine_named(all, oracle)};
    const bool fast_alone = chosen.front().can.plays_packed;
    for (const Engine& engine : all)
        if (engine.name != oracle && (engine.can.plays_packed || !fast_alone))
            chosen.push_back(engine);
    if (!plant.empty())
        chosen.push_back(planted(find_named(reference::catalogue(), plant, "mistake")));
    return chosen;
}

Comparison::Comparison(Engines engines, InstructionSet set)
    : engines_(std::move(engines)), set_(std::move(set)), efforts_(engines_.size()) {}

Results Comparison::Buffers::cleared(std::size_t games, bool observed) {
    outcomes.resize(std::max(games, outcomes.size()));
    traces.resize(outcomes.size());
    for (std::size_t i = 0; i < games; ++i) {
        // What the last engine wrote must not pass for the next one's answer.
        Outcome& outcome = outcomes[i];
        std::fill_n(outcome.scores.begin(), std::exchange(outcome.turns, 0), 0);
        outcome.ending = kNoEnding;
        if (observed) traces[i].clear();
    }
    return {std::span(outcomes).first(games), std::span(traces).first(observed ? games : 0)};
}

std::optional<Disagreement> Comparison::run(std::span<const Game> games, Play play) {
    packed_.assign(games, set_);
    const GameBatch batch{games, packed_.view()};
    std::optional<Disagreement> earliest;
    play_on(0, batch, expected_.cleared(games.size(), true));
    for (std::size_t engine = 0; engine < engines_.size(); ++engine) {
        const bool watched = engines_[engine].can.tells_steps;
        if (engine > 0 && watched) compare(engine, batch, true, earliest);
        if (play == Play::kWatchedAndNot || !watched) compare(engine, batch, false, earliest);
    }
    return earliest;
}

std::optional<Disagreement> Comparison::run(const detail::Packed& games) {
    const GameBatch batch{{}, games};
    std::optional<Disagreement> earliest;
    play_on(0, batch, expected_.cleared(games.games.size(), false));
    for (std::size_t engine = 1; engine < engines_.size(); ++engine)
        compare(engine, batch, false, earliest);
    return earliest;
}

void Comparison::play_on(std::size_t engine, const GameBatch& batch, const Results& results) {
    const Stopwatch stopwatch;
    engines_[engine].play(batch, results);
    Effort effort{stopwatch.elapsed()};
    for (Outcome& outcome : results.outcomes) {
        // A count out of range must show as a difference, and not send us past the scores.
        if (outcome.turns < 0 || outcome.turns > kMaxTurns) outcome = {.ending = kNoEnding};
        effort.turns += outcome.turns;
    }
    if (results.traces.empty()) efforts_[engine] += effort;
}

void Comparison::compare(std::size_t engine, const GameBatch& batch, bool observed,
                         std::optional<Disagreement>& earliest) {
    const std::size_t games = batch.packed.games.size();
    play_on(engine, batch, got_.cleared(games, observed));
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
