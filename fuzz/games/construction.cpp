#include "fuzz/games/construction.hpp"

namespace ruins::harness {

Bitboard scattered(Bitboard board, Cells cells, Random& random, int colours) {
    // Three random bits for every cell at once, drawn again where they make no piece. Two draws
    // a round are nearly always enough, so the loop is predictable.
    for (Cells empty = cells; empty != 0; empty &= cells_holding(board, 0)) {
        const std::array drawn{random.bits(), random.bits(), random.bits()};
        const auto first_gives_piece = static_cast<Cells>(drawn[0] | drawn[1] | drawn[2]);
        for (int plane = 0; plane < detail::kPlanes; ++plane) {
            const auto bits =
                static_cast<Cells>(drawn[plane] | (drawn[plane] >> 32 & ~first_gives_piece));
            board[plane] = (board[plane] & ~empty) | (bits & empty);
        }
    }
    for (int piece = colours + 1; piece <= kColours; ++piece)
        for (const int cell : Members{cells & cells_holding(board, piece)})
            board = painted(board, only(cell), random.between(1, colours));
    return board;
}

Bitboard quietened(Bitboard board, Random& random, int colours) {
    while (const Cells relics = relics_on(board)) board = scattered(board, relics, random, colours);
    return board;
}

Bitboard quiet_board(Random& random, int colours) {
    for (;;) {
        const Bitboard board = scattered({}, detail::kAllCells, random, colours);
        // With fewer colours, too few whole boards are quiet to wait for one.
        if (colours < kColours) return quietened(board, random, colours);
        if (relics_on(board) == 0) return board;
    }
}

void extend_wall(Game& game, int size, Random& random, int colours) {
    // Each piece is the next digit of a random fraction, written in base `colours`.
    constexpr int kFractionBits = 60;
    constexpr int kPiecesPerDraw = 12;
    for (int filled = game.wall_size; filled < size;) {
        std::uint64_t fraction = random.bits();
        for (const int end = std::min(size, filled + kPiecesPerDraw); filled < end; ++filled) {
            fraction = fraction % (std::uint64_t{1} << kFractionBits) * colours;
            game.wall[filled] = static_cast<Piece>(1 + (fraction >> kFractionBits));
        }
    }
    game.wall_size = std::max(game.wall_size, size);
}

}  // namespace ruins::harness
