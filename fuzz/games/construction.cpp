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
    until_it_works("a quiet board", [&] {
        const Cells relics = relics_on(board);
        if (relics != 0) board = scattered(board, relics, random, colours);
        return relics == 0;
    });
    return board;
}

Bitboard quiet_board(Random& random, int colours) {
    Bitboard board{};
    until_it_works("a quiet board", [&] {
        board = scattered({}, detail::kAllCells, random, colours);
        // With fewer colours, too few whole boards are quiet to wait for one.
        if (colours < kColours) board = quietened(board, random, colours);
        return relics_on(board) == 0;
    });
    return board;
}

std::optional<int> turn_score(const Game& game, const Bitboard& board, int used, int rank) {
    Bitboard now = detail::rotated(board, rank);
    const detail::PackedSingle packed(game);
    int next = used;
    while (const Cells holes = relics_on(now)) {
        if (next + count_cells(holes) > game.wall_size) return std::nullopt;
        now = detail::refilled<detail::TableDeposit>(now, holes,
                                                     packed.view().walls.pieces_from(next));
        next += count_cells(holes);
    }
    return next - used;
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
