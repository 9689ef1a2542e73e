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

using Bytes = hn::CappedTag<Piece, kRunPieces>;

/// Splits a Game into planes, a run of bytes at a time, and notes whether they all are pieces.
class Splitter {
  public:
    HWY_INLINE explicit Splitter(const Game& game) : game_(game), size_(game.wall_size) {}

    /// The run goes on into the wall.
    HWY_INLINE Planes<Cells> board() { return run_at(offsetof(Game, board)); }

    HWY_INLINE Planes<Cells> whole_run_from(std::size_t first) {
        return run_at(offsetof(Game, wall) + first);
    }

    /// A run that the wall cannot fill could pass the end of the Game, so it is read early and
    /// shifted.
    HWY_INLINE Planes<Cells> wall_from(std::size_t first) {
        static_assert(offsetof(Game, wall) >= kRunPieces);
        const std::size_t left = size_ - first;
        if (left >= kRunPieces) return whole_run_from(first);
        Planes<Cells> planes = run_at(offsetof(Game, wall) + size_ - kRunPieces);
        for (Cells& plane : planes) plane = std::uint64_t{plane} >> (kRunPieces - left);
        return planes;
    }

    HWY_INLINE bool saw_only_pieces() const {
        const auto last = hn::Set(Bytes(), kColours - 1);
        return hn::AllTrue(Bytes(), hn::Max(highest_, last) == last);
    }

  private:
    HWY_INLINE Planes<Cells> run_at(std::size_t offset) {
        const Bytes tag;
        const auto* const run = reinterpret_cast<const Piece*>(&game_) + offset;
        Planes<Cells> planes{};
        for (std::size_t first = 0; first < kRunPieces; first += hn::Lanes(tag)) {
            const auto pieces = hn::LoadU(tag, run + first);
            highest_ = hn::Max(highest_, pieces - hn::Set(tag, 1));
            for (int plane = 0; plane < kPlanes; ++plane) {
                std::uint64_t bits = 0;
                hn::StoreMaskBits(tag, hn::TestBit(pieces, hn::Set(tag, 1 << plane)),
                                  reinterpret_cast<std::uint8_t*>(&bits));
                planes[plane] |= static_cast<Cells>(bits) << first;
            }
        }
        return planes;
    }

    const Game& game_;
    std::size_t size_;
    hn::Vec<Bytes> highest_ = hn::Zero(Bytes());  // Less 1, so that zero wraps round to 255.
};

/// A board is read by rows. For each byte of such a plane, the cells of each pattern.
constexpr auto kCellsOfBytes = [] {
    std::array<std::array<Cells, 256>, sizeof(Cells)> cells{};
    for (int i = 0; i < kCells; ++i)
        for (Cells pattern = 0; pattern < cells[0].size(); ++pattern)
            if (holds(pattern, i % kBytePieces))
                cells[i / kBytePieces][pattern] |= cell_at(i / kSide, i % kSide);
    return cells;
}();

HWY_INLINE Bitboard pack_board(Splitter& splitter) {
    const Planes<Cells> by_rows = splitter.board();
    Bitboard board{};
    for (int plane = 0; plane < kPlanes; ++plane)
        for (std::size_t byte = 0; byte < sizeof(Cells); ++byte)
            board[plane] |= kCellsOfBytes[byte][by_rows[plane] >> (kBytePieces * byte) & 0xFF];
    return board;
}

HWY_INLINE void put_run(WallWindow& window, std::size_t run, const Planes<Cells>& bits) {
    for (int plane = 0; plane < kPlanes; ++plane) window[plane][run] = bits[plane];
}

HWY_INLINE void pack_wall(Splitter& splitter, std::size_t size, WallWindow* window) {
    constexpr std::size_t kSharedRun = kWindowRuns - 1;
    std::size_t first = 0;
    Planes<Cells> shared = splitter.wall_from(first);
    for (; size - first >= kWindowStep; first += kWindowStep, ++window) {
        put_run(*window, 0, shared);
        for (std::size_t run = 1; run < kSharedRun; ++run)
            put_run(*window, run, splitter.whole_run_from(first + run * kRunPieces));
        shared = splitter.wall_from(first + kWindowStep);
        put_run(*window, kSharedRun, shared);
    }
    *window = {};
    put_run(*window, 0, shared);
    for (std::size_t run = 1; first + run * kRunPieces <= size; ++run)
        put_run(*window, run, splitter.wall_from(first + run * kRunPieces));
}

/// A Game is a kilobyte, of which the usual one fills a third, so the CPU cannot guess the next.
/// Backwards, or it would go on to fetch the rest.
HWY_INLINE void fetch(const Game& game) {
    constexpr int kCacheLine = 64;
    constexpr int kUsualBytes = offsetof(Game, wall) + 300;
    for (int at = kUsualBytes; at > -kCacheLine; at -= kCacheLine)
        __builtin_prefetch(reinterpret_cast<const std::byte*>(&game) + std::max(at, 0), 0, 2);
}

/// With `check`, stops at a game that is not playable, and returns false.
HWY_FLATTEN bool pack_games(std::span<const Game> games, PackedGame* packed, WallWindow* windows,
                            bool check) {
    constexpr std::size_t kAhead = 16;
    std::uint32_t window = 0;
    for (std::size_t i = 0; i < games.size(); ++i) {
        if (i + kAhead < games.size()) fetch(games[i + kAhead]);
        const Game& game = games[i];
        const int size = game.wall_size;
        if (check && !(is_turn_limit(game.turn_limit) && is_wall_size(size))) return false;
        Splitter splitter(game);
        const std::uint32_t begin = window * kWindowStep;
        packed[i] = {pack_board(splitter), begin, begin + size, game.turn_limit};
        pack_wall(splitter, size, windows + window);
        window += windows_for(size);
        // With a very short wall, the runs hold other bytes too.
        if (check && !splitter.saw_only_pieces() && !is_playable(game)) return false;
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
