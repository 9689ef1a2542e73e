#include "solver/bitboard/packing.hpp"

#include <cassert>

#include "solver/bitboard/geometry.hpp"
#include "solver/bitboard/playable.hpp"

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
    const auto* const run = reinterpret_cast<const Piece*>(&game) + offset;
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

/// From the end, as each window's upper half is the next one's lower.
HWY_INLINE void pack_wall(const Game& game, std::size_t count, WallWindow* windows) {
    WallWindow window{};
    if (count == windows_for(kMaxWall)) {
        // A whole last run would pass the end of the Game, so it is read early and shifted.
        constexpr std::size_t kEarly =
            offsetof(Game, wall) + windows_for(kMaxWall) * kRun - sizeof(Game);
        const Planes<Cells> run = split_run(game, sizeof(Game) - kRun);
        for (int plane = 0; plane < kPlanes; ++plane) window[plane] = run[plane] >> kEarly;
        windows[--count] = window;
    }
    while (count-- > 0) {
        const Planes<Cells> run = split_run(game, offsetof(Game, wall) + count * kRun);
        for (int plane = 0; plane < kPlanes; ++plane)
            windows[count][plane] = window[plane] = window[plane] << kRun | run[plane];
    }
}

/// A Game is a kilobyte, of which the usual one fills a third, so the CPU cannot guess the next.
HWY_INLINE void fetch(const Game& game) {
    constexpr std::size_t kCacheLine = 64;
    constexpr std::size_t kUsualBytes = offsetof(Game, wall) + 300;
    for (std::size_t at = 0; at < kUsualBytes + kCacheLine; at += kCacheLine)
        __builtin_prefetch(reinterpret_cast<const std::byte*>(&game) + std::min(at, kUsualBytes), 0,
                           2);
}

/// With `check`, stops at a game that is not playable, and returns false.
HWY_FLATTEN bool pack_games(std::span<const Game> games, PackedGame* packed, WallWindow* windows,
                            bool check) {
    constexpr std::ptrdiff_t kAhead = 8;
    std::uint32_t begin = 0;
    for (const Game& game : games) {
        if (&games.back() - &game >= kAhead) fetch((&game)[kAhead]);
        if (check && !is_playable(game)) return false;
        *packed++ = {pack_board(game), begin, begin + game.wall_size, game.turn_limit};
        const std::size_t count = windows_for(game.wall_size);
        pack_wall(game, count, windows);
        windows += count;
        begin += count * kWindowStep;
    }
    return true;
}

}  // namespace
}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruins::detail {

HWY_EXPORT(pack_games);  // NOLINT(modernize-avoid-c-arrays)

bool PackedGames::pack(std::span<const Game> games, const InstructionSet& set, bool check) {
    assert(games.size() <= kMaxGames);
    // Room for the longest walls, as measuring them would be one more pass through memory.
    const std::size_t most_windows = games.size() * windows_for(kMaxWall);
    // NOLINTNEXTLINE(*-c-arrays)
    if (games.size() > room_) windows_ = std::make_unique_for_overwrite<WallWindow[]>(most_windows);
    room_ = std::max(room_, games.size());
    games_.resize(games.size());
    return compiled_for(set, HWY_DISPATCH_TABLE(pack_games))(games, games_.data(), windows_.get(),
                                                             check);
}

PackedSingle::PackedSingle(const Game& game, const InstructionSet& set) {
    compiled_for(set, HWY_DISPATCH_TABLE(pack_games))({&game, 1}, &game_, windows_.data(), false);
}

}  // namespace ruins::detail
#endif
