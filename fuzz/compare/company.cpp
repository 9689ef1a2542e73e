#include "fuzz/compare/company.hpp"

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

std::optional<Company> least_company(const Disagreement& found, const Engines& engines,
                                     const InstructionSet& set, const Stop& stop) {
    constexpr Seconds kMostTime{20};
    constexpr std::size_t kMostShrunk = 4;
    // The reference would take minutes over the longest company.
    Comparison pair({fastest_engine(set), suspect_of(found, engines)}, set);
    const auto shown_by = [&](const Games& games, bool hasty) -> std::optional<Company> {
        auto shown = pair.run_afresh(games, hasty);
        if (!shown || !are_alike(*shown, found)) return std::nullopt;
        shown->engine = found.engine;
        const auto end =
            found.entry == Entry::kMany ? games.end() : games.begin() + shown->game + 1;
        return Company{{games.begin(), end}, *shown};
    };
    const Games all = found.company();
    std::optional<Company> latest;
    for (std::size_t count = 1; !latest && count / 2 < all.size() && !stop.requested(); count *= 2)
        latest = shown_by({all.end() - std::min(count, all.size()), all.end()}, false);
    if (!latest) return std::nullopt;

    const Stopwatch stopwatch;
    const auto fails = [&](const Games& games) {
        if (stop.requested() || stopwatch.elapsed() > kMostTime) return false;
        const auto shown = shown_by(games, true);
        return shown &&
               (!shown->disagreement.exhausts_wall() || latest->disagreement.exhausts_wall());
    };
    Games games = latest->games;
    thin_out(games, fails);
    for (std::size_t i = 0; i < games.size() && games.size() <= kMostShrunk; ++i) {
        const auto fails_with = [&](const Game& smaller) {
            Games changed = games;
            changed[i] = smaller;
            return fails(changed);
        };
        games[i] = shrink(games[i], fails_with, Polish::kNone, stop);
    }
    const auto least = shown_by(games, false);
    return least ? least : latest;
}

bool always_fails(std::span<const Game> games, const Disagreement& found, const Engines& engines,
                  const InstructionSet& set) {
    constexpr int kReplays = 8;
    constexpr Seconds kMostTime{1};
    Comparison pair({fastest_engine(set), suspect_of(found, engines)}, set);
    const Stopwatch stopwatch;
    for (int replay = 0; replay < kReplays && stopwatch.elapsed() < kMostTime; ++replay)
        if (!pair.run_afresh(games, found.is_timeout())) return false;
    return true;
}

}  // namespace ruins::harness
