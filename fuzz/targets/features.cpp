#include "fuzz/games/situations.hpp"
#include "fuzz/subject/walk.hpp"
#include "fuzz/targets/support.hpp"

namespace ruins::fuzzing {
namespace {

/// Each counter can cost a corpus file, so lengths go by steps, and each is only ever 0 or 1.
constexpr int kWavesPerStep = 4;
constexpr int kPiecesPerStep = 16;
constexpr int kTieLevels = 4;

template <int kCount>
using Counters = std::array<std::uint8_t, kCount>;

struct Features {
    std::array<Counters<kTieLevels>, detail::kMoves> winning_move;
    std::array<Counters<detail::kCells + 1>, 2> wave_size;  // First waves, then later ones.
    Counters<kMaxWall / 3 / kWavesPerStep + 1> chain_length;
    Counters<kMaxWall / kPiecesPerStep + 1> turn_score;
    Counters<kMaxWall / kPiecesPerStep + 1> wall_position;
    Counters<harness::kSituations> situation;
};

[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] Features features;

}  // namespace

void note_features(const Game& game, const Outcome& outcome, const detail::Trace& trace) {
    harness::walk(detail::to_bitboard(game.board), trace, [](const auto& now, const auto& step) {
        if (step.is_move()) {
            const detail::Choice choice = detail::choose_move(now.board);
            features.winning_move[choice.rank()][static_cast<int>(harness::tie_level(choice))] = 1;
        } else {
            features.wave_size[std::min(now.wave - 1, 1)][std::popcount(step.vanished)] = 1;
            features.chain_length[now.wave / kWavesPerStep] = 1;
            features.wall_position[step.wall_used / kPiecesPerStep] = 1;
        }
    });
    for (const int score : outcome.turn_scores()) features.turn_score[score / kPiecesPerStep] = 1;
    const harness::Situations reached = harness::situations_in(game, outcome, trace);
    for (std::size_t i = 0; i < reached.size(); ++i)
        if (reached[i]) features.situation[i] = 1;
}

}  // namespace ruins::fuzzing
