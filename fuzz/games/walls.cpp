#include "fuzz/games/walls.hpp"

#include <hwy/base.h>

#include <cstring>

#include "solver/bitboard/deposit.hpp"

namespace ruins::harness {
namespace {

using detail::Bitboard;
using detail::Cells;

using Quartet = std::array<Piece, 4>;

/// Every four pieces from 1 to `colours`, in the order of the numbers that they are the digits of.
std::vector<Quartet> quartets_of(int colours) {
    std::vector<Quartet> quartets(static_cast<std::size_t>(colours * colours * colours) * colours);
    for (std::size_t number = 0; number < quartets.size(); ++number)
        for (std::size_t left = number, place = sizeof(Quartet); place-- > 0; left /= colours)
            quartets[number][place] = static_cast<Piece>(1 + left % colours);
    return quartets;
}

void copy_each(Piece* wall, const Bitboard& board, Cells cells) {
    for (const int cell : detail::Members{cells}) *wall++ = detail::piece_at(board, cell);
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)
[[gnu::target("bmi2,popcnt")]] void copy_by_pdep(Piece* wall, const Bitboard& board, Cells cells) {
    constexpr std::uint64_t kLowBits = 0x0101010101010101;
    detail::Planes<Cells> taken = board;
    for (Cells& bits : taken) bits = _pext_u32(bits, cells);
    for (int first = 0; first < std::popcount(cells); first += sizeof kLowBits) {
        std::uint64_t pieces = 0;
        for (int plane = 0; plane < detail::kPlanes; ++plane)
            pieces |= _pdep_u64(taken[plane] >> first, kLowBits) << plane;
        std::memcpy(wall + first, &pieces, sizeof pieces);
    }
}
// NOLINTEND(portability-simd-intrinsics)
#else
constexpr auto copy_by_pdep = copy_each;
#endif

}  // namespace

void extend_wall(Game& game, int size, Random& random, int colours) {
    static const std::array tables{quartets_of(1), quartets_of(2), quartets_of(3), quartets_of(4),
                                   quartets_of(5), quartets_of(6), quartets_of(7)};
    const std::span<const Quartet> quartets = tables.at(colours - 1);
    // The pieces are the digits of a random fraction of 60 bits, written in base `colours`.
    using Draw = std::array<Quartet, 3>;
    const auto draw = [&](int first, std::size_t count) {
        Draw drawn;
        std::uint64_t fraction = random.bits() << 4;
        for (Quartet& quartet : drawn) {
            std::uint64_t number = 0;
            fraction = hwy::Mul128(fraction, quartets.size(), &number);
            quartet = quartets[number];
        }
        std::memcpy(&game.wall[first], &drawn, count);
    };
    constexpr int kPerDraw = sizeof(Draw);
    int filled = game.wall_size;
    for (; filled + kPerDraw <= size; filled += kPerDraw) draw(filled, kPerDraw);
    if (filled < size) draw(filled, size - filled);
    game.wall_size = std::max(game.wall_size, size);
}

CopyToWall* wall_copier(const detail::InstructionSet& set) {
    return set.pdep ? copy_by_pdep : copy_each;
}

}  // namespace ruins::harness
