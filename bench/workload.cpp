// The fixed games that the benchmarks play. They are made here, and not by the profiles, so that no
// change to a profile moves a baseline.
#include "bench/jobs.hpp"
#include "fuzz/games/unfold.hpp"

namespace ruins::bench {
namespace {

using namespace harness;

bool attempt(const std::string& kind, Game& game, Random& random) {
    const bool is_full = kind == "full";
    const int turn_limit = is_full ? kMaxLegalTurns : random.between(1, kMaxLegalTurns);
    const int chain = kind == "chains" ? random.between(20, 95) : 0;
    const auto steer = [&](const Wave& wave) {
        if (wave.turn > 1 || wave.number >= chain || wave.wall_left < detail::kCells)
            return scattered(wave.board, wave.holes, random);
        return first_that(
            8, [&] { return painted(wave.board, wave.holes, random.between(1, kColours)); },
            [&](const Bitboard& board) { return relics_on(board) == wave.holes; });
    };
    if (unfold(game, quiet_board(random), turn_limit, steer) == 0) return false;
    extend_wall(game, is_full ? kMaxLegalWall : random.between(kMinLegalWall, kMaxLegalWall),
                random);
    return !is_full || game.turn_limit == turn_limit;
}

}  // namespace

std::vector<Game> workload(const std::string& kind, std::size_t count) {
    std::vector<Game> games(count);
    for (std::size_t index = 0; index < count; ++index) {
        Random random(kWorkloadSeed, index);
        // Stored baselines count on this sequence, in which one draw comes before the game.
        random.bits();
        until_it_works("the workload", [&] { return attempt(kind, games[index], random); });
    }
    return games;
}

}  // namespace ruins::bench
