// The part of Comparison that deals with external engines.
#include "fuzz/compare/comparison.hpp"
#include "fuzz/games/legality.hpp"

namespace ruins::harness {

void Comparison::compare_external(std::size_t engine, std::span<const Game> games, Play play,
                                  Disagreements& found) {
    const External& external = *engines_[engine].external;
    std::vector<const Game*> given;
    for (std::size_t i = 0; i < games.size(); ++i)
        if (external.takes_illegal_games || keeps_promises(games[i], expected_.outcomes[i]))
            given.push_back(&games[i]);
    for (const Entry entry : external.entries)
        if (!compare_entry(engine, entry, games, given, found) || play == Play::kWatched) break;
}

bool Comparison::compare_entry(std::size_t engine, Entry entry, std::span<const Game> games,
                               std::span<const Game* const> given, Disagreements& found) {
    // Each fault costs a new process, so a common one is not met again and again.
    const int most_faults = entry == Entry::kMany ? 1 : 16;
    const bool observed = entry == Entry::kSteps;
    Subject& subject = *subjects_.at({engine, entry});
    const auto blame = [&](std::size_t at, Playthrough got, const std::optional<Fault>& fault) {
        const std::size_t i = given[at] - games.data();
        const auto [first, last] = found.equal_range(i);
        if (std::any_of(first, last, [&](const auto& one) { return one.second.engine == engine; }))
            return;
        const std::size_t neighbours = entry == Entry::kMany ? given.size() : at + 1;
        const Playthrough expected{expected_.outcomes[i], expected_.traces[i]};
        found.emplace(i, Disagreement{i, engine, expected, std::move(got), !observed, entry, fault,
                                      subject.games_through(neighbours)});
    };
    for (int faults = 0; !given.empty() && faults < most_faults; ++faults) {
        const Progress progress = subject.play(given, got_.cleared(given.size(), observed));
        count_effort(engine, entry, progress);
        for (std::size_t at = 0; at < progress.answered; ++at)
            if (!external_is_right(at, given[at] - games.data(), observed))
                blame(at, {got_.outcomes[at], observed ? got_.traces[at] : Trace{}}, std::nullopt);
        if (!progress.fault) break;
        blame(progress.answered, {}, progress.fault);
        if (progress.fault->kind == Fault::Kind::kTimeout) return false;
        given = given.subspan(progress.answered + 1);
    }
    return true;
}

bool Comparison::external_is_right(std::size_t answer, std::size_t game, bool observed) {
    Outcome& got = got_.outcomes[answer];
    if (!std::ranges::equal(got.turn_scores(), expected_.outcomes[game].turn_scores()))
        return false;
    got.ending =
        expected_.outcomes[game].ending;  // An external engine does not say how its game ended.
    return !observed || got_.traces[answer] == expected_.traces[game];
}

void Comparison::count_effort(std::size_t engine, Entry entry, const Progress& progress) {
    const External& external = *engines_[engine].external;
    Effort& effort = efforts_[engine];
    if (entry == external.entries.front()) effort.games += progress.answered;
    if (entry != external.fastest_entry() || progress.fault) return;
    effort.time += progress.time;
    for (const Outcome& outcome : std::span(got_.outcomes).first(progress.answered))
        effort.turns += outcome.turns;
}

}  // namespace ruins::harness
