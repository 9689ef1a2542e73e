#include "fuzz/games/bulk_games.hpp"

namespace ruins::harness {
namespace {

/// The stream has a part for each of these. Fewer colours make longer chains, and one makes them
/// endless, so that the wall runs out.
constexpr std::array kPartColours{7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 6, 5, 4, 3, 2, 1};
constexpr int kPartsOfSeven = 10;

/// All the parts fit in the second-level cache.
constexpr std::uint32_t kPartPieces = 1 << 14;

}  // namespace

BulkGames::BulkGames(std::uint64_t seed)
    : seed_(seed), windows_(detail::windows_for(kPartColours.size() * kPartPieces)) {
    using detail::kRunPieces, detail::kWindowRuns, detail::kWindowStep;
    Random random(~seed);
    for (const int colours : kPartColours)
        for (std::uint32_t i = 0; i < kPartPieces; ++i)
            stream_.push_back(random.between(1, colours));
    for (std::size_t window = 0; window < windows_.size(); ++window) {
        const auto pieces = std::span(stream_).subspan(window * kWindowStep);
        for (std::size_t i = 0; i < std::min<std::size_t>(pieces.size(), kWindowRuns * kRunPieces);
             ++i)
            for (int plane = 0; plane < detail::kPlanes; ++plane)
                windows_[window][plane][i / kRunPieces] |= (pieces[i] >> plane & 1U)
                                                           << i % kRunPieces;
    }
}

detail::PackedGame BulkGames::operator()(std::uint64_t index) const {
    Random random(seed_, index);
    // A turn with few colours costs as much as ten others.
    const int part = random.below(random.one_in(16) ? kPartColours.size() : kPartsOfSeven);
    const int colours = kPartColours[part];
    const std::uint32_t begin = part * kPartPieces + random.below(kPartPieces - kMaxWall);
    // A long game keeps a nearly empty batch going, so there are few. Of the others most are as
    // long as a legal game can be, as a turn is dearer when its game is short.
    const bool is_long = random.one_in(4096);
    const int turn_limit = is_long
                               ? random.between(1, kMaxTurns)
                               : std::min(random.between(1, 6 * kMaxLegalTurns), kMaxLegalTurns);
    const int longest_wall = is_long ? kMaxWall : kMaxLegalWall;
    const int wall_size =
        random.one_in(16) ? random.below(64) : random.between(longest_wall / 2, longest_wall);
    const int on_board = std::max(colours, 4);
    return {quietened(scattered({}, detail::kAllCells, random, on_board), random, on_board), begin,
            begin + wall_size, turn_limit};
}

Game BulkGames::unpacked(const detail::PackedGame& game) const {
    Game plain{game.turn_limit, static_cast<int>(game.wall_end - game.wall_begin),
               detail::to_board(game.board)};
    std::copy_n(stream_.begin() + game.wall_begin, plain.wall_size, plain.wall.begin());
    return plain;
}

}  // namespace ruins::harness
