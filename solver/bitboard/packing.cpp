#include "solver/bitboard/packing.hpp"

#include <cassert>

#include "solver/bitboard/geometry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/bitboard/packing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kRun = kWindowStep;

/// Splits the kRun bytes at `offset` in `game` into planes, the first byte lowest. A run may pass
/// the end of the board, or the used part of the wall, but never the end of the Game.
HWY_INLINE Planes<Cells> split_run(const Game& game, std::size_t offset) {
    const std::size_t start = std::min(offset, sizeof(Game) - kRun);
    const auto* const run = reinterpret_cast<const Piece*>(&game) + start;
    const hn::CappedTag<Piece, kRun> tag;
    Planes<Cells> planes{};
    for (std::size_t first = 0; first < kRun; first += hn::Lanes(tag)) {
        const auto pieces = hn::LoadU(tag, run + first);
        for (int plane = 0; plane < kPlanes; ++plane) {
            std::uint64_t bits = 0;
            hn::StoreMaskBits(tag, hn::TestBit(pieces, hn::Set(tag, 1 << plane)),
                              reinterpret_cast<std::uint8_t*>(&bits));
            planes[plane] |= static_cast<Cells>(bits) << first;
        }
    }
    for (Cells& plane : planes) plane >>= offset - start;
    return planes;
}

/// The bottom row's cells for each pattern of five bits, left column first.
constexpr auto kBottomRows = [] {
    std::array<Cells, kColumnPatterns> rows{};
    for (Cells pattern = 0; pattern < kColumnPatterns; ++pattern)
        for (int column = 0; column < kSide; ++column)
            rows[pattern] |= (pattern >> column & 1U) * cell_at(kSide - 1, column);
    return rows;
}();

HWY_INLINE Bitboard pack_board(const Game& game) {
    const Planes<Cells> by_rows = split_run(game, offsetof(Game, board));
    Bitboard board{};
    for (int plane = 0; plane < kPlanes; ++plane)
        for (int row = 0; row < kSide; ++row)
            board[plane] |= kBottomRows[by_rows[plane] >> (kSide * row) & (kColumnPatterns - 1)]
                            << cell_index(row, 0);
    return board;
}

void pack_games(std::span<const Game> games, PackedGame* packed, WallWindow* windows) {
    std::uint32_t begin = 0;
    for (const Game& game : games) {
        *packed++ = {pack_board(game), begin, begin + game.wall_size, game.turn_limit};
        const std::size_t count = windows_for(game.wall_size);
        WallWindow window{};
        for (std::size_t i = count; i-- > 0;) {
            const Planes<Cells> run = split_run(game, offsetof(Game, wall) + i * kRun);
            for (int plane = 0; plane < kPlanes; ++plane)
                window[plane] = window[plane] << kRun | run[plane];
            windows[i] = window;
        }
        windows += count;
        begin += count * kWindowStep;
    }
}

}  // namespace
}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruins::detail {

HWY_EXPORT(pack_games);  // NOLINT(modernize-avoid-c-arrays)

void PackedGames::assign(std::span<const Game> games, const InstructionSet& set) {
    assert(games.size() <= kMaxGames);
    std::size_t windows = 0;
    for (const Game& game : games) windows += windows_for(game.wall_size);
    games_.resize(games.size());
    windows_.resize(windows);
    compiled_for(set, HWY_DISPATCH_TABLE(pack_games))(games, games_.data(), windows_.data());
}

PackedSingle::PackedSingle(const Game& game, const InstructionSet& set) {
    compiled_for(set, HWY_DISPATCH_TABLE(pack_games))({&game, 1}, &game_, windows_.data());
}

}  // namespace ruins::detail
#endif
