// A way says what to put into the holes of a wave. Each is simple and aims at no particular bug:
// the builder switches them on and off, and rare games come from their combinations.
#pragma once

#include "fuzz/games/hard_boards.hpp"

namespace ruins::harness {

/// The first `size` of `colours` are in use.
struct Palette {
    std::array<Piece, kColours> colours{1, 2, 3, 4, 5, 6, 7};
    int size = kColours;

    static Palette of_size(int size, Random& random);

    int operator[](int number) const { return colours[number % size]; }
    Bitboard scatter(Bitboard board, Cells cells, Random& random) const;
};

/// What a way knows of the game so far. The first board is the refill of a wave of turn 0.
struct Draft {
    Random& random;
    Palette palette{};
    /// It stays while the builder keeps to one way, which takes its lengths and the like from it.
    int variant = 0;
    std::array<Bitboard, kMaxLegalTurns + 1> turn_starts{};  ///< By turn, from 1.
};

using Way = Bitboard (*)(const Wave&, Draft&);

/// `board` with enough of `cells` changed to leave no relic. Where the palette is too small
/// for that, further colours come in.
Bitboard without_relics(Bitboard board, Cells cells, Draft& draft);

namespace ways {

Bitboard at_random(const Wave& wave, Draft& draft);
Bitboard no_match(const Wave& wave, Draft& draft);
Bitboard same_again(const Wave& wave, Draft& draft);
Bitboard one_colour(const Wave& wave, Draft& draft);
/// The colour that most of the holes' neighbours have, which then vanish too.
Bitboard growing(const Wave& wave, Draft& draft);
/// Joined cells, most often three, in one colour after another.
Bitboard patches(const Wave& wave, Draft& draft);
/// A wall that repeats itself.
Bitboard periodic(const Wave& wave, Draft& draft);
Bitboard stripes(const Wave& wave, Draft& draft);
/// A block, a ring or a snake.
Bitboard shape(const Wave& wave, Draft& draft);
/// What a turn began with, or nearly.
Bitboard earlier_board(const Wave& wave, Draft& draft);

/// These end the turn, and steer the choice of the next move.
Bitboard dead_turn(const Wave& wave, Draft& draft);
Bitboard tie(const Wave& wave, Draft& draft);
Bitboard same_move(const Wave& wave, Draft& draft);
Bitboard small_move(const Wave& wave, Draft& draft);
Bitboard large_move(const Wave& wave, Draft& draft);

/// On an empty board, one of the stored hard boards.
template <Goal kGoal>
Bitboard hard_board(const Wave& wave, Draft& draft) {
    return wave.holes == detail::kAllCells ? hard_board_for(kGoal, draft.random)
                                           : at_random(wave, draft);
}

}  // namespace ways
}  // namespace ruins::harness
