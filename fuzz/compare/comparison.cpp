#include "fuzz/compare/comparison.hpp"

#include <cstring>
#include <utility>

#include "fuzz/base/named.hpp"
#include "fuzz/games/legality.hpp"

namespace ruins::harness {

// NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
constexpr auto kNoEnding = static_cast<Ending>(0xFF);

static bool same_steps(const Trace& a, const Trace& b) {
    static_assert(std::has_unique_object_representations_v<Step>);
    return a.size() == b.size() &&
           (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(Step)) == 0);
}

Engines line_up(const Engines& all, std::string_view oracle, std::string_view plant) {
    Engines chosen{engine_named(all, oracle)};
    if (chosen.front().external)
        throw std::invalid_argument(
            "the oracle must be one of our engines. See `ruins list engines`.");
    const bool fast_alone = chosen.front().can.plays_packed;
    for (const Engine& engine : all)
        if (engine.name != oracle && (engine.can.plays_packed || engine.external || !fast_alone))
            chosen.push_back(engine);
    if (!plant.empty())
        chosen.push_back(planted(find_named(reference::catalogue(), plant, "mistake")));
    return chosen;
}

Comparison::Comparison(Engines engines, InstructionSet set)
    : engines_(std::move(engines)), set_(std::move(set)), efforts_(engines_.size()) {
    for (std::size_t engine = 0; engine < engines_.size(); ++engine)
        if (const auto& external = engines_[engine].external)
            for (const Entry entry : external->entries)
                subjects_[{engine, entry}] = external->subject(entry);
}

Results Comparison::Buffers::cleared(std::size_t games, bool observed) {
    outcomes.resize(std::max(games, outcomes.size()));
    traces.resize(outcomes.size());
    for (std::size_t i = 0; i < games; ++i) {
        // What the last engine wrote must not pass for the next one's answer.
        Outcome& outcome = outcomes[i];
        // A length that is known beforehand takes no call.
        std::fill_n(outcome.scores.begin(), kMaxLegalTurns, 0);
        if (outcome.turns > kMaxLegalTurns) outcome.scores.fill(0);
        outcome.turns = 0;
        outcome.ending = kNoEnding;
        if (observed) traces[i].clear();
    }
    return {std::span(outcomes).first(games), std::span(traces).first(observed ? games : 0)};
}

Disagreements Comparison::run_all(std::span<const Game> games, Play play) {
    packed_.assign(games, set_);
    const GameBatch batch{games, packed_.view()};
    Disagreements found;
    play_on(0, batch, expected_.cleared(games.size(), true));
    for (std::size_t engine = 0; engine < engines_.size(); ++engine) {
        if (engines_[engine].external) {
            compare_external(engine, games, play, found);
            continue;
        }
        const bool watched = engines_[engine].can.tells_steps;
        if (engine > 0 && watched) compare(engine, batch, true, found);
        if (play == Play::kWatchedAndNot || !watched) compare(engine, batch, false, found);
    }
    return found;
}

std::optional<Disagreement> Comparison::run(std::span<const Game> games, Play play) {
    const Disagreements found = run_all(games, play);
    return found.empty() ? std::nullopt : std::optional(found.begin()->second);
}

std::optional<Disagreement> Comparison::run_afresh(std::span<const Game> games, bool short_limit) {
    for (const auto& [key, subject] : subjects_) subject->restart(short_limit);
    return run(games);
}

Disagreements Comparison::run_outcomes(const GameBatch& batch) {
    Disagreements found;
    play_on(0, batch, expected_.cleared(batch.packed.games.size(), false));
    for (std::size_t engine = 1; engine < engines_.size(); ++engine) {
        if (engines_[engine].external)
            compare_external(engine, batch.games, Play::kWatched, found);
        else
            compare(engine, batch, false, found);
    }
    return found;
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
                         Disagreements& found) {
    const std::size_t games = batch.packed.games.size();
    play_on(engine, batch, got_.cleared(games, observed));
    for (std::size_t i = 0; i < games; ++i) {
        const auto plays_like = [&](const Outcome& outcome, const Trace& trace) {
            return got_.outcomes[i] == outcome && (!observed || same_steps(got_.traces[i], trace));
        };
        if (plays_like(expected_.outcomes[i], expected_.traces[i])) continue;
        const auto [first, last] = found.equal_range(i);
        const auto is_the_same = [&](const auto& earlier) {
            const Disagreement& other = earlier.second;
            return other.engine == engine || plays_like(other.got.outcome, other.got.trace);
        };
        if (std::any_of(first, last, is_the_same)) continue;
        found.emplace(i, Disagreement{i,
                                      engine,
                                      {expected_.outcomes[i], expected_.traces[i]},
                                      {got_.outcomes[i], observed ? got_.traces[i] : Trace{}},
                                      !observed});
    }
}

}  // namespace ruins::harness
