// Choosing the best move and making it, bit-sliced.
#if defined(RUINS_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_MOVES_INL
#undef RUINS_MOVES_INL
#else
#define RUINS_MOVES_INL
#endif

#include "solver/circuit/quiet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

/// For each rank, the games that choose it.
template <class Slice>
using ChosenMoves = std::array<Slice, kMoves>;

/// Raises `best` to `score` in the games where that is larger, and returns those games.
template <class Slice>
HWY_INLINE Slice raise_to(SlicedScore<Slice>& best, const SlicedScore<Slice>& score) {
    auto larger = constant<Slice>(0);
    for (std::size_t bit = 0; bit < best.size(); ++bit)
        larger = larger ^ ((best[bit] ^ score[bit]) & (larger ^ score[bit]));
    for (std::size_t bit = 0; bit < best.size(); ++bit)
        best[bit] = best[bit] ^ ((best[bit] ^ score[bit]) & larger);
    return larger;
}

/// A dead game chooses rank 0.
template <class Slice>
HWY_INLINE ChosenMoves<Slice> best_moves(const MoveScores<Slice>& scores) {
    SlicedScore<Slice> best = scores[0];
    ChosenMoves<Slice> chosen;
    RUINS_UNROLL(32)
    for (int rank = 1; rank < kMoves; ++rank) chosen[rank] = raise_to(best, scores[rank]);

    // The last move to raise the best score is the first to reach it.
    auto undecided = constant<Slice>(~Cells{0});
    RUINS_UNROLL(32)
    for (int rank = kMoves - 1; rank > 0; --rank) {
        chosen[rank] = chosen[rank] & undecided;
        undecided = undecided ^ chosen[rank];
    }
    chosen[0] = undecided;
    return chosen;
}

/// The chosen moves as their two parts, which takes fewer gates to carry out than 27 whole moves.
template <class Slice>
struct SlicedMove {
    std::array<Slice, kSquares> square;
    std::array<Slice, kAngles> angle;
};

template <class Slice>
HWY_INLINE SlicedMove<Slice> split_moves(const ChosenMoves<Slice>& chosen) {
    SlicedMove<Slice> move{zeros<Slice, kSquares>(), zeros<Slice, kAngles>()};
    RUINS_UNROLL(32)
    for (int rank = 0; rank < kMoves; ++rank) {
        move.square[rank % kSquares] = move.square[rank % kSquares] | chosen[rank];
        move.angle[rank / kSquares] = move.angle[rank / kSquares] | chosen[rank];
    }
    return move;
}

/// Lifts the ring of each game's square out of one plane, turns it, and puts it back.
template <class Slice>
HWY_INLINE SlicedCells<Slice> moved_plane(const SlicedBoard<Slice>& board, int plane,
                                          const SlicedMove<Slice>& move) {
    auto ring = zeros<Slice, kRingCells>();
    RUINS_UNROLL(9)
    for (int square = 0; square < kSquares; ++square) {
        RUINS_UNROLL(8)
        for (int place = 0; place < kRingCells; ++place)
            ring[place] = ring[place] | (move.square[square] & board[kRings[square][place]][plane]);
    }
    SlicedCells<Slice> moved;
    RUINS_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) moved[cell] = board[cell][plane];
    RUINS_UNROLL(8)
    for (int place = 0; place < kRingCells; ++place) {
        Slice change = ring[place];
        RUINS_UNROLL(3)
        for (int angle = 0; angle < kAngles; ++angle)
            change = change ^ (move.angle[angle] & ring[(place + 2 * (angle + 1)) % kRingCells]);
        RUINS_UNROLL(9)
        for (int square = 0; square < kSquares; ++square) {
            Slice& cell = moved[kRings[square][place]];
            cell = cell ^ (move.square[square] & change);
        }
    }
    return moved;
}

/// `no_game(slice)` says whether a slice is clear for every game.
template <class Slice>
HWY_NOINLINE void score_moves(const SlicedBoard<Slice>& board, MoveScores<Slice>& scores,
                              auto no_game) {
    EqualPairs<Slice> equal;
    compare_pairs(board, equal);
    // Only the first turn of a game that is not legal can begin with a relic.
    if (no_game(with_relic(equal)))
        score_quiet_board(equal, scores);
    else
        score_any_board(equal, scores);
}

/// The whole circuit. Each plane of the moved board goes to `take(plane, cells)`.
template <class Slice>
HWY_INLINE ChosenMoves<Slice> make_best_moves(const SlicedBoard<Slice>& board, auto no_game,
                                              auto take) {
    MoveScores<Slice> scores;
    score_moves(board, scores, no_game);
    const ChosenMoves<Slice> chosen = best_moves(scores);
    const SlicedMove<Slice> move = split_moves(chosen);
    RUINS_UNROLL(1)
    for (int plane = 0; plane < kPlanes; ++plane) take(plane, moved_plane(board, plane, move));
    return chosen;
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
