#include "fuzz/compare/earlier_games.hpp"

#include <ranges>

#include "fuzz/games/shrinker.hpp"

namespace ruins::harness {
namespace {

using Games = std::vector<Game>;

/// Leaves out halves, then quarters, and so on, for as long as the rest fails.
void thin_out(Games& games, const std::function<bool(const Games&)>& fails) {
    constexpr int kMostTries = 100;
    int tries = 0;
    for (std::size_t width = games.size() / 2; width > 0; width /= 2)
        for (std::size_t at = 0; at < games.size() && width < games.size();) {
            if (++tries > kMostTries) return;
            Games fewer = games;
            fewer.erase(fewer.begin() + at, fewer.begin() + std::min(at + width, games.size()));
            if (fails(fewer))
                games = std::move(fewer);
            else
                at += width;
        }
}

}  // namespace

Neighbours least_neighbours(const Game& game, const Disagreement& found, const Engines& engines,
                            const InstructionSet& set, const Stop& stop) {
    constexpr Seconds kMostTime{20};
    constexpr std::size_t kMostShrunk = 4;
    // The reference would take minutes over the longest list of games.
    Comparison pair({fastest_engine(set), suspect_of(found, engines)}, set);
    const auto shown_by = [&](const Games& games, bool short_limit) -> std::optional<Neighbours> {
        auto shown = pair.run_afresh(games, short_limit);
        if (!shown) return std::nullopt;
        shown->engine = found.engine;
        const auto end =
            found.entry == Entry::kMany ? games.end() : games.begin() + shown->game + 1;
        return Neighbours{{games.begin(), end}, *shown};
    };
    std::optional<Neighbours> latest = shown_by({game}, false);
    if (latest) return *latest;
    Neighbours whole{found.neighbours(), found};
    const Games& all = whole.games;
    for (std::size_t count = 2; !latest && count / 2 < all.size() && !stop.requested(); count *= 2)
        latest = shown_by({all.end() - std::min(count, all.size()), all.end()}, false);
    if (!latest && !stop.requested()) return {{game}, found};
    whole.disagreement.game = all.rend() - std::ranges::find(std::views::reverse(all), game) - 1;
    if (!latest) return whole;

    const Stopwatch stopwatch;
    const auto fails = [&](const Games& games) {
        if (stop.requested() || stopwatch.elapsed() > kMostTime) return false;
        const auto shown = shown_by(games, true);
        return shown && are_alike(shown->disagreement, latest->disagreement) &&
               (!shown->disagreement.exhausts_wall() || latest->disagreement.exhausts_wall());
    };
    Games games = latest->games;
    thin_out(games, fails);
    for (const Game& one : games.size() <= kMostShrunk ? games : Games())
        if (const auto alone = shown_by({one}, false)) return *alone;
    for (std::size_t i = 0; i < games.size() && games.size() <= kMostShrunk; ++i) {
        const auto fails_with = [&](const Game& smaller) {
            Games changed = games;
            changed[i] = smaller;
            return fails(changed) && !shown_by({smaller}, true);
        };
        games[i] = shrink(games[i], fails_with, Polish::kNone, stop);
    }
    return shown_by(games, false).value_or(*latest);
}

bool always_fails(std::span<const Game> games, const Disagreement& found, const Engines& engines,
                  const InstructionSet& set) {
    constexpr int kReplays = 8;
    constexpr Seconds kMostTime{1};
    Comparison pair({fastest_engine(set), suspect_of(found, engines)}, set);
    const Stopwatch stopwatch;
    for (int replay = 0; replay < kReplays && stopwatch.elapsed() < kMostTime; ++replay)
        if (const auto again = pair.run_afresh(games, found.is_timeout());
            !again || again->game != found.game)
            return false;
    return true;
}

}  // namespace ruins::harness
