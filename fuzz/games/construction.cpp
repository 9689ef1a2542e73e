#include "fuzz/games/construction.hpp"

#include "solver/bitboard/relics.hpp"

namespace ruins::harness {

Cells relics_on(const Bitboard& board) { return detail::portable::relic_cells(board); }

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
    const auto refilled = detail::best_instruction_set().pdep
                              ? detail::refilled<detail::PdepDeposit>
                              : detail::refilled<detail::TableDeposit>;
    int next = used;
    while (const Cells holes = relics_on(now)) {
        now = refilled(now, holes, packed.view().walls.pieces_from(next));
        next += count_cells(holes);
        if (next > game.wall_size) return std::nullopt;
    }
    return next - used;
}

}  // namespace ruins::harness
