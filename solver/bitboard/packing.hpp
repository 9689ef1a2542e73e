// Games in the form that the bitboard engines play. The walls of all games lie end to end as three
// planes of bits, so one number is both a game's place in memory and its wall position.
#pragma once

#include <ruins/detail/step.hpp>

#include <memory>

#include "solver/cpu/instruction_set.hpp"

namespace ruins::detail {

struct PackedGame {
    Bitboard board;
    std::uint32_t wall_begin;
    std::uint32_t wall_end;
    int turn_limit;
};

/// 64 pieces of wall. One begins at every 32nd piece, so any wave's pieces lie within one window.
/// It takes 32 bytes, so a position rounded down is its window's offset.
inline constexpr std::uint32_t kWindowStep = 32;
struct alignas(kWindowStep) WallWindow : Planes<std::uint64_t> {};

/// Each wall has windows of its own, with one for a read at its very end.
constexpr std::size_t windows_for(int wall_size) { return wall_size / kWindowStep + 1; }

struct Walls {
    const WallWindow* windows;

    const WallWindow& window_at(std::size_t position) const {
        const auto* const bytes = reinterpret_cast<const std::byte*>(windows);
        return *reinterpret_cast<const WallWindow*>(bytes +
                                                    position / kWindowStep * sizeof(WallWindow));
    }

    /// One plane of the 32 pieces from `position` on. Those past that wall's end mean nothing.
    Cells bits_from(std::size_t position, int plane) const {
        return static_cast<Cells>(window_at(position)[plane] >> position % kWindowStep);
    }

    Planes<Cells> pieces_from(std::size_t position) const {
        return {bits_from(position, 0), bits_from(position, 1), bits_from(position, 2)};
    }
};

/// Fetches what a game's first turns will touch, while its first move is being chosen.
inline void prefetch(const PackedGame& game, const Walls& walls, const Outcome& outcome) {
    constexpr std::uint32_t kPiecesInCacheLine = 2 * kWindowStep;
    constexpr int kUsualTurns = 10;
    const std::uint32_t later = std::min(game.wall_begin + kPiecesInCacheLine, game.wall_end);
    __builtin_prefetch(&walls.window_at(game.wall_begin));
    __builtin_prefetch(&walls.window_at(later));
    __builtin_prefetch(&outcome, 1);
    __builtin_prefetch(&outcome.scores[kUsualTurns - 1], 1);
}

/// A view of packed games.
struct Packed {
    std::span<const PackedGame> games;
    Walls walls;
};

/// Packs any number of playable games, and keeps its memory for the next call.
class PackedGames {
  public:
    /// Keeps every position, and every offset into the outcomes, within 32 bits.
    static constexpr std::size_t kMaxGames = 1 << 20;

    void assign(std::span<const Game> games, const InstructionSet& set = best_instruction_set()) {
        pack(games, set, false);
    }

    /// For any games at all. False if one is not playable, and then there is nothing to view.
    bool try_assign(std::span<const Game> games, const InstructionSet& set) {
        return pack(games, set, true);
    }

    Packed view() const { return {games_, {windows_.get()}}; }

  private:
    bool pack(std::span<const Game> games, const InstructionSet& set, bool check);

    std::vector<PackedGame> games_;
    std::unique_ptr<WallWindow[]> windows_;  // NOLINT(*-c-arrays): most of it is never touched.
    std::size_t room_ = 0;                   // For how many games.
};

/// Packs one playable game without allocating.
class PackedSingle {
  public:
    explicit PackedSingle(const Game& game, const InstructionSet& set = best_instruction_set());
    Packed view() const { return {{&game_, 1}, {windows_.data()}}; }

  private:
    PackedGame game_{};
    std::array<WallWindow, windows_for(kMaxWall)> windows_;
};

}  // namespace ruins::detail
