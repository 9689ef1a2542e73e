// Games in the form that the bitboard engines play. The walls of all games lie end to end as three
// planes of bits, so one number is both a game's place in memory and its wall position.
#pragma once

#include <ruins/detail/step.hpp>

#include <cstring>
#include <memory>

#include "solver/cpu/instruction_set.hpp"

namespace ruins::detail {

struct PackedGame {
    Bitboard board;
    std::uint32_t wall_begin;
    std::uint32_t wall_end;
    int turn_limit;
};

/// A wall is packed a run at a time: one word of each plane.
inline constexpr std::uint32_t kRunPieces = 32;

/// A cache line of wall. One begins at every 128th piece and has one run more, so any wave's pieces
/// lie within one window, and those of a usual game in its first.
inline constexpr std::uint32_t kWindowStep = 4 * kRunPieces;
inline constexpr std::uint32_t kWindowRuns = kWindowStep / kRunPieces + 1;
struct alignas(64) WallWindow : Planes<std::array<Cells, kWindowRuns>> {};

/// Each wall has windows of its own, with one for a read at its very end.
constexpr std::size_t windows_for(int wall_size) { return wall_size / kWindowStep + 1; }

inline constexpr std::uint32_t kBytePieces = 8;

struct Walls {
    const WallWindow* windows;

    /// The byte that has the piece at `position` in the first plane.
    static constexpr std::size_t byte_of(std::size_t position) {
        return position / kWindowStep * sizeof(WallWindow) + position % kWindowStep / kBytePieces;
    }

    /// The 32 pieces from the first in `byte` on. Those past that wall's end mean nothing.
    Planes<Cells> pieces_in(std::size_t byte) const {
        const auto* const first = reinterpret_cast<const std::byte*>(windows) + byte;
        Planes<Cells> pieces;
        for (int plane = 0; plane < kPlanes; ++plane)
            std::memcpy(&pieces[plane], first + plane * kWindowRuns * sizeof(Cells), sizeof(Cells));
        return pieces;
    }

    void prefetch(std::uint32_t position) const {
        __builtin_prefetch(&windows[position / kWindowStep]);
    }

    /// At least kCells pieces, which is enough for any wave.
    Planes<Cells> pieces_from(std::size_t position) const {
        Planes<Cells> pieces = pieces_in(byte_of(position));
        for (Cells& bits : pieces) bits >>= position % kBytePieces;
        return pieces;
    }
};

/// Fetches the place of a game's scores while its first move is being chosen.
inline void prefetch(const Outcome& outcome) {
    constexpr int kUsualTurns = 10;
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
