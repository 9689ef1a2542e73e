#include "fuzz/games/construction.hpp"

#include <hwy/base.h>

#include <cstring>
#include "fuzz/games/unfold.hpp"

namespace ruins::harness {
namespace {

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

Board board_of(std::string_view digits) {
    Board board;
    for (int i = 0; i < detail::kCells; ++i) board[i / kSide][i % kSide] = digits[i] - '0';
    return board;
}

Cells relics_on(const Bitboard& board) { return relic_cells(board); }

Cells around(Cells cells) {
    return detail::portable::spread(cells, {detail::kHasCellAbove, detail::kHasCellOnRight}) &
           ~cells;
}

Bitboard within_colours(Bitboard board, Cells cells, Random& random, int colours) {
    std::array<Cells, kColours + 1> redrawn{};
    for (int piece = colours + 1; piece <= kColours; ++piece)
        for (const int cell : Members{cells & cells_holding(board, piece)})
            redrawn[random.between(1, colours)] |= only(cell);
    for (int piece = 1; piece < kColours; ++piece) board = painted(board, redrawn[piece], piece);
    return board;
}

[[gnu::flatten]] Bitboard quietened(Bitboard board, Random& random, int colours) {
    until_it_works("a quiet board", [&] {
        const Cells relics = relic_cells(board);
        if (relics != 0) board = scattered(board, relics, random, colours);
        return relics == 0;
    });
    return board;
}

[[gnu::flatten]] Bitboard quiet_board(Random& random, int colours) {
    Bitboard board{};
    until_it_works("a quiet board", [&] {
        board = scattered({}, detail::kAllCells, random, colours);
        // With fewer colours, too few whole boards are quiet to wait for one.
        if (colours < kColours) board = quietened(board, random, colours);
        return relic_cells(board) == 0;
    });
    return board;
}

Chain::Chain(const Bitboard& start, int rank, const Game& game, int position)
    : board(detail::rotated(start, rank)) {
    const detail::PackedSingle packed(game);
    const auto refilled = detail::best_instruction_set().pdep
                              ? detail::refilled<detail::PdepDeposit>
                              : detail::refilled<detail::TableDeposit>;
    while (const Cells holes = relic_cells(board)) {
        ran_off_the_wall = position + score + count_cells(holes) > game.wall_size;
        if (ran_off_the_wall) return;
        board = refilled(board, holes, packed.view().walls.pieces_from(position + score));
        score += count_cells(holes);
    }
}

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
