#include "fuzz/games/construction.hpp"

namespace ruins::harness {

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
        const Cells relics = relics_on(board);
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
        return relics_on(board) == 0;
    });
    return board;
}

std::optional<int> turn_score(const Game& game, const Bitboard& board, int used, int rank) {
    Bitboard now = detail::rotated(board, rank);
    const detail::PackedSingle packed(game);
    int next = used;
    while (const Cells holes = relics_on(now)) {
        now = detail::refilled<detail::TableDeposit>(now, holes,
                                                     packed.view().walls.pieces_from(next));
        next += count_cells(holes);
        if (next > game.wall_size) return std::nullopt;
    }
    return next - used;
}

void extend_wall(Game& game, int size, Random& random, int colours) {
    // Each piece is the next digit of a random fraction, written in base `colours`.
    constexpr int kFractionBits = 60;
    constexpr int kPiecesPerDraw = 12;
    const auto draw = [&](int first, int count) {
        std::uint64_t fraction = random.bits();
        for (Piece& piece : std::span(game.wall).subspan(first, count)) {
            fraction = fraction % (std::uint64_t{1} << kFractionBits) * colours;
            piece = static_cast<Piece>(1 + (fraction >> kFractionBits));
        }
    };
    int filled = game.wall_size;
    for (; filled + kPiecesPerDraw <= size; filled += kPiecesPerDraw) draw(filled, kPiecesPerDraw);
    if (filled < size) draw(filled, size - filled);
    game.wall_size = std::max(game.wall_size, size);
}

}  // namespace ruins::harness
