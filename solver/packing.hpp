// Games in the form that the bitboard engines play. The walls of all games lie end to end in three
// bit streams, one for each plane, so one number is both a game's place and its wall position.
#pragma once

#include <ruins/detail/step.hpp>

#include <bit>
#include <cstring>

#include "solver/cpu.hpp"

namespace ruins::detail {

static_assert(std::endian::native == std::endian::little, "streams are read as whole words");

struct PackedGame {
    Bitboard board;
    std::uint32_t wall_begin;
    std::uint32_t wall_end;
    int turn_limit;
};

class WallStreams {
  public:
    explicit WallStreams(const Planes<const std::uint32_t*>& streams) : streams_(streams) {}

    /// The 25 pieces from `position` on, which is all that one wave can take: a word less the 7
    /// bits that the shift may cost. Those beyond the game's own wall mean nothing.
    Planes<Cells> pieces_from(std::uint32_t position) const {
        Planes<Cells> pieces{};
        for (int plane = 0; plane < kPlanes; ++plane) {
            const auto* const bytes = reinterpret_cast<const std::byte*>(streams_[plane]);
            std::memcpy(&pieces[plane], bytes + position / 8, sizeof(Cells));
            pieces[plane] >>= position % 8;
        }
        return pieces;
    }

  private:
    Planes<const std::uint32_t*> streams_;
};

/// A view of packed games.
struct Packed {
    std::span<const PackedGame> games;
    WallStreams walls;
};

/// Packs any number of playable games, and keeps its memory for the next call.
class PackedGames {
  public:
    /// Keeps every position below 2^31.
    static constexpr std::size_t kMaxGames = 1 << 20;

    void assign(std::span<const Game> games, const Target& target = best_target());
    Packed view() const;

  private:
    std::vector<PackedGame> games_;
    Planes<std::vector<std::uint32_t>> streams_;
};

/// Each wall starts on a word of its own.
constexpr std::size_t wall_words(int wall_size) { return (wall_size + 31) / 32; }

/// A read may start at the very end of the last wall.
inline constexpr std::size_t kSpareWords = 1;

/// Packs one playable game without allocating.
class PackedSingle {
  public:
    explicit PackedSingle(const Game& game, const Target& target = best_target());
    Packed view() const;

  private:
    PackedGame game_{};
    Planes<std::array<std::uint32_t, wall_words(kMaxWall) + kSpareWords>> streams_{};
};

}  // namespace ruins::detail
