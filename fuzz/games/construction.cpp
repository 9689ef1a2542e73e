#include "fuzz/games/construction.hpp"

#include "solver/bitboard/relics.hpp"

namespace ruins::harness {

Board board_of(std::string_view digits) {
    Board board;
    for (int i = 0; i < detail::kCells; ++i) board[i / kSide][i % kSide] = digits[i] - '0';
    return board;
}

Cells relics_on(const Bitboard& board) { return detail::portable::relic_cells(board); }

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

Chain::Chain(const Bitboard& start, int rank, const Game& game, int position)
    : board(detail::rotated(start, rank)) {
    const detail::PackedSingle packed(game);
    const auto refilled = detail::best_instruction_set().pdep
                              ? detail::refilled<detail::PdepDeposit>
                              : detail::refilled<detail::TableDeposit>;
    while (const Cells holes = relics_on(board)) {
        ran_off_the_wall = position + score + count_cells(holes) > game.wall_size;
        if (ran_off_the_wall) return;
        board = refilled(board, holes, packed.view().walls.pieces_from(position + score));
        score += count_cells(holes);
    }
}

}  // namespace ruins::harness
