#include <ruins/solver.hpp>

#include "solver/engines/engines.hpp"
#include "solver/playable.hpp"

namespace ruins {

Outcome play(const Game& game) {
    detail::require_playable(game);
    Outcome outcome;
    detail::play_simd(detail::PackedSingle(game).view(), {{&outcome, 1}},
                      detail::best_instruction_set());
    return outcome;
}

void play(std::span<const Game> games, std::span<Outcome> outcomes) {
    // Enough games to keep the batch engine's rounds full, and few enough to stay in cache.
    constexpr std::size_t kChunk = 8192;

    if (games.size() != outcomes.size())
        throw std::invalid_argument("play needs one outcome for each game");
    std::ranges::for_each(games, detail::require_playable);
    detail::PackedGames packed;
    for (std::size_t first = 0; first < games.size(); first += kChunk) {
        const std::size_t count = std::min(kChunk, games.size() - first);
        packed.assign(games.subspan(first, count));
        detail::play_fastest(packed.view(), {outcomes.subspan(first, count)},
                             detail::best_instruction_set());
    }
}

}  // namespace ruins
