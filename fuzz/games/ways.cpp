#include "fuzz/games/ways.hpp"

#include "fuzz/games/situations.hpp"
#include "fuzz/games/unfold.hpp"

namespace ruins::harness {
namespace {

using detail::Choice;
using detail::choose_move;
using detail::kAllCells;
using detail::rectangle;

/// A path within `room` that touches itself nowhere, walked until it can go no further.
Cells thin_path(Cells room, Random& random) {
    Cells path = 0;
    for (Cells next = room; next != 0;) {
        const Cells head = any_one_of(next, random);
        next = around(head) & room & ~path & ~around(path);
        path |= head;
    }
    return path;
}

/// The first of `tries` refills without a relic that is `wanted`.
Bitboard quiet_refill_that(const Wave& wave, Draft& draft, int tries, auto wanted) {
    return first_that(
        wave.holes == kAllCells ? 8 * tries : tries, [&] { return ways::no_match(wave, draft); },
        wanted);
}

/// A quiet refill whose best move takes `score` pieces. Often no refill can do that, as some move
/// takes more without any of the new pieces, and then the search ends.
Bitboard refill_for_score(const Wave& wave, Draft& draft, int tries, int score) {
    // With fewer, nearly every whole board has a large move.
    constexpr int kEnoughColours = 5;
    if (wave.holes == kAllCells && draft.palette.size < kEnoughColours) tries = 1;
    return quiet_refill_that(wave, draft, tries, [&](const Bitboard& board) {
        const Choice choice = choose_move(board);
        if (choice.score <= score || wave.holes == kAllCells) return choice.score == score;
        const Bitboard old = detail::rotated(painted(board, wave.holes, 0), choice.rank());
        return count_cells(relic_cells(old) & ~cells_holding(old, 0)) > score;
    });
}

}  // namespace

Palette Palette::of_size(int size, Random& random) {
    Palette palette{.size = size};
    for (int i = 1; i < kColours; ++i)
        std::swap(palette.colours[i], palette.colours[random.below(i + 1)]);
    return palette;
}

Bitboard Palette::scatter(Bitboard board, Cells cells, Random& random) const {
    if (size == kColours) return scattered(board, cells, random);
    // The colours are the digits of a random fraction, written in base `size`.
    std::array<Cells, kColours + 1> holding{};
    board = painted(board, cells, 0);
    for (std::uint64_t fraction = random.bits(), digit = 0; cells != 0; cells &= cells - 1) {
        fraction = hwy::Mul128(fraction, size, &digit);
        holding[colours[digit]] |= cells & -cells;
    }
    for (int piece = 1; piece <= kColours; ++piece)
        for (int plane = 0; plane < detail::kPlanes; ++plane)
            if (detail::holds(piece, plane)) board[plane] |= holding[piece];
    return board;
}

Bitboard without_relics(Bitboard board, Cells cells, Draft& draft) {
    Cells relics = relic_cells(board);
    // A cell has four neighbours, so with all the colours one of them always does.
    for (const int colours : {draft.palette.size, kColours})
        for (Cells left = relics & cells; left != 0; left &= relics & (left - 1)) {
            const Cells cell = left & -left;
            int number = draft.random.below(colours);
            for (int tries = colours; tries > 0 && (relics & cell) != 0; --tries) {
                number = (number > 0 ? number : colours) - 1;
                const Bitboard changed = painted(board, cell, draft.palette.colours[number]);
                if (changed == board) continue;
                const Cells remaining = relic_cells(changed);
                if ((remaining & cell) == 0) board = changed, relics = remaining;
            }
        }
    return board;
}

Bitboard ways::at_random(const Wave& wave, Draft& draft) {
    return draft.palette.scatter(wave.board, wave.holes, draft.random);
}

Bitboard ways::no_match(const Wave& wave, Draft& draft) {
    return without_relics(at_random(wave, draft), wave.holes, draft);
}

Bitboard ways::same_again(const Wave& wave, Draft& /*draft*/) { return wave.board; }

Bitboard ways::one_colour(const Wave& wave, Draft& draft) {
    return painted(wave.board, wave.holes, draft.palette[draft.random.below(draft.palette.size)]);
}

Bitboard ways::growing(const Wave& wave, Draft& draft) {
    const Cells beside = around(wave.holes);
    std::array<int, kColours + 1> counts;
    for (int piece = 0; piece <= kColours; ++piece)
        counts[piece] = count_cells(beside & cells_holding(wave.board, piece));
    const auto piece = std::max_element(counts.begin() + 1, counts.end()) - counts.begin();
    const Bitboard grown = painted(wave.board, wave.holes, static_cast<int>(piece));
    if (wave.number > 1) return grown;
    // One colour alone would grow alike from the holes of any other move, and so hide a wrong one.
    const std::uint64_t bits = draft.random.bits();
    const Bitboard speckled =
        draft.palette.scatter(grown, wave.holes & bits & bits >> 32, draft.random);
    return relic_cells(speckled) != 0 ? speckled : grown;
}

Bitboard ways::patches(const Wave& wave, Draft& draft) {
    constexpr std::array kSizes{3, 3, 3, 2, 4, 6};
    Bitboard board = wave.board;
    int colour = draft.random.below(kColours);
    for (Cells room = wave.holes; room != 0;) {
        // From the edge inwards, so that few cells are left over.
        Cells patch = room & -room;
        for (int size = 1; size < kSizes[draft.variant % kSizes.size()]; ++size)
            if (const Cells beside = around(patch) & room)
                patch |=
                    draft.random.one_in(2) ? beside & -beside : any_one_of(beside, draft.random);
        board = painted(board, patch, draft.palette[colour++]);
        room &= ~patch;
    }
    return board;
}

Bitboard ways::periodic(const Wave& wave, Draft& draft) {
    const int run = 1 + draft.variant % 4;
    Bitboard board = wave.board;
    int position = kMaxLegalWall - wave.wall_left - count_cells(wave.holes);
    for (const int cell : Members{wave.holes})
        board = painted(board, only(cell), draft.palette[position++ / run]);
    return board;
}

Bitboard ways::stripes(const Wave& wave, Draft& draft) {
    const int down = draft.variant % 3;
    const int across = draft.variant / 3 % 3;
    Bitboard board = wave.board;
    for (const int cell : Members{wave.holes})
        board = painted(board, only(cell),
                        draft.palette[down * (cell % kSide) + across * (cell / kSide)]);
    return board;
}

Bitboard ways::shape(const Wave& wave, Draft& draft) {
    Random& random = draft.random;
    Cells cells = 0;
    if (draft.variant % 2 == 0) {
        for (int tries = 0; tries < 4; ++tries)
            cells = std::max(cells, thin_path(wave.holes, random),
                             [](Cells a, Cells b) { return count_cells(a) < count_cells(b); });
    } else {
        const int height = random.between(2, kSide);
        const int width = random.one_in(2) ? height : random.between(2, kSide);
        const int top = random.below(kSide - height + 1);
        const int left = random.below(kSide - width + 1);
        const bool is_ring = height > 2 && width > 2 && !random.one_in(3);
        cells = rectangle(top, left, height, width) & wave.holes &
                ~(is_ring ? rectangle(top + 1, left + 1, height - 2, width - 2) : 0);
    }
    const int own = random.below(draft.palette.size);
    const Bitboard background = at_random(wave, draft);
    const Cells alike = cells_holding(background, draft.palette[own]) & wave.holes;
    return painted(painted(background, alike, draft.palette[own + 1]), cells, draft.palette[own]);
}

Bitboard ways::earlier_board(const Wave& wave, Draft& draft) {
    if (wave.turn == 0) return wave.board;
    Bitboard board =
        draft.turn_starts[draft.variant % 2 == 0 ? wave.turn : draft.random.between(1, wave.turn)];
    for (int plane = 0; plane < detail::kPlanes; ++plane)
        board[plane] = (board[plane] & wave.holes) | (wave.board[plane] & ~wave.holes);
    const Cells changed = draft.variant / 2 % 2 == 0 ? 0 : any_one_of(wave.holes, draft.random);
    return draft.palette.scatter(board, changed, draft.random);
}

Bitboard ways::dead_turn(const Wave& wave, Draft& draft) {
    // A game whose first turn is dead would only be thrown away.
    return wave.turn == 0 ? no_match(wave, draft) : refill_for_score(wave, draft, 12, 0);
}

Bitboard ways::tie(const Wave& wave, Draft& draft) {
    const auto level = static_cast<TieLevel>(draft.variant % 3);
    return quiet_refill_that(wave, draft, 12, [&](const Bitboard& board) {
        return tie_level(choose_move(board)) == level;
    });
}

Bitboard ways::same_move(const Wave& wave, Draft& draft) {
    const int rank = wave.turn == 0 ? draft.variant % detail::kMoves
                                    : choose_move(draft.turn_starts[wave.turn]).rank();
    return quiet_refill_that(wave, draft, 48, [&](const Bitboard& board) {
        return relic_cells(detail::rotated(board, rank)) != 0 && choose_move(board).rank() == rank;
    });
}

Bitboard ways::small_move(const Wave& wave, Draft& draft) {
    return refill_for_score(wave, draft, 6, 3);
}

Bitboard ways::large_move(const Wave& wave, Draft& draft) {
    int score = 0;
    const auto is_no_worse = [&](const Bitboard& board) {
        const int now = choose_move(board).score;
        score = std::max(score, now);
        return now == score;
    };
    return hill_climb(no_match(wave, draft), draft.random, 4 * count_cells(wave.holes), is_no_worse,
                      wave.holes);
}

}  // namespace ruins::harness
