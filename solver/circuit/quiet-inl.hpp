// A shorter circuit for quiet boards: those that hold no relic before the move. There the kept
// links make only single pieces and couples, and every relic has a link across a seam.
#if defined(RUINS_QUIET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_QUIET_INL
#undef RUINS_QUIET_INL
#else
#define RUINS_QUIET_INL
#endif

#include "solver/circuit/scores-inl.hpp"
#include "solver/circuit/seams.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

/// The games whose board holds a relic before the move.
template <class Slice>
HWY_INLINE Slice with_relic(const EqualPairs<Slice>& equal) {
    auto games = constant<Slice>(0);
    RUINS_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) {
        const auto links = links_of(equal, kNeighbours[cell]);
        games = games | at_least_two(links[0], links[1], links[2], links[3]);
    }
    return games;
}

/// The cells with a link that every move of `square` keeps.
template <class Slice>
RUINS_INLINE SlicedCells<Slice> coupled_cells(const EqualPairs<Slice>& equal, int square) {
    SlicedCells<Slice> coupled;
    RUINS_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) {
        const auto links = links_of(equal, kKeptNeighbours[square][cell]);
        coupled[cell] = (links[0] | links[1]) | (links[2] | links[3]);
    }
    return coupled;
}

/// What vanishes. Each bit of `singles` is worth one point, and each of `couples` two. Both end in
/// constant zeros, which cost no gates.
template <class Slice>
struct Vanishing {
    std::array<Slice, kMostSeams + kMostCorners> singles;
    std::array<Slice, kMostAnchors> couples;
};

template <class Slice>
RUINS_INLINE Vanishing<Slice> vanishing_after(const EqualPairs<Slice>& equal,
                                              const SlicedCells<Slice>& coupled, int rank) {
    const Border& border = kBorders[rank];
    auto linked = zeros<Slice, kCells>();  // Across a seam.
    auto linked_twice = zeros<Slice, kCells>();
    RUINS_UNROLL(12)
    for (int i = 0; i < border.seams.size; ++i) {
        const auto [inner, outer, pair] = border.seams.items[i];
        linked_twice[inner] = linked[inner] & equal[pair];
        linked[inner] = linked[inner] | equal[pair];
        linked[outer] = equal[pair];
    }

    // A link across a seam takes a single piece if exactly one of its ends has another link. A
    // single corner with two such links is taken by neither, so it has a bit of its own.
    Vanishing<Slice> vanishing{zeros<Slice, kMostSeams + kMostCorners>(),
                               zeros<Slice, kMostAnchors>()};
    RUINS_UNROLL(12)
    for (int i = 0; i < border.seams.size; ++i) {
        const auto [inner, outer, pair] = border.seams.items[i];
        vanishing.singles[i] =
            equal[pair] & ((coupled[inner] | linked_twice[inner]) ^ coupled[outer]);
    }
    RUINS_UNROLL(4)
    for (int i = 0; i < border.corners.size; ++i) {
        const int corner = border.corners.items[i];
        vanishing.singles[border.seams.size + i] = AndNot(coupled[corner], linked_twice[corner]);
    }

    // A couple vanishes if either of its pieces is linked.
    RUINS_UNROLL(16)
    for (int i = 0; i < border.anchors.size; ++i) {
        const int anchor = border.anchors.items[i];
        Slice& vanishes = vanishing.couples[i] = coupled[anchor] & linked[anchor];
        RUINS_UNROLL(4)
        for (const auto [edge, other] : kKeptNeighbours[rank % kSquares][anchor])
            if (edge != kNoEdge) vanishes = vanishes | (equal[edge] & linked[other]);
    }
    return vanishing;
}

template <class Slice>
RUINS_INLINE void add_up(const Vanishing<Slice>& vanishing, int rank, SlicedScore<Slice>& score) {
    constexpr int kCarries = (kMostSeams + kMostCorners) / 2;
    std::array<Slice, kCarries> carries;
    score[0] = add_column(vanishing.singles, carries);
    // The carries follow the last real couple, so that all the zeros are at the end.
    auto twos = zeros<Slice, kMostAnchors + kCarries>();
    RUINS_UNROLL(12)
    for (int i = 0; i < kMostAnchors; ++i) twos[i] = vanishing.couples[i];
    RUINS_UNROLL(8)
    for (int i = 0; i < kCarries; ++i) twos[kBorders[rank].anchors.size + i] = carries[i];
    count_bits<1>(twos, score);
}

template <int kSquare, class Slice>
HWY_NOINLINE void score_quiet_square(const EqualPairs<Slice>& equal, MoveScores<Slice>& scores) {
    const SlicedCells<Slice> coupled = coupled_cells(equal, kSquare);
    constexpr int k90 = kSquare;
    constexpr int k180 = k90 + kSquares;
    constexpr int k270 = k180 + kSquares;
    add_up(vanishing_after(equal, coupled, k90), k90, scores[k90]);
    add_up(vanishing_after(equal, coupled, k180), k180, scores[k180]);
    add_up(vanishing_after(equal, coupled, k270), k270, scores[k270]);
}

/// As score_any_board, in under half the gates, for the games that are not with_relic.
template <int kSquare = 0, class Slice>
HWY_INLINE void score_quiet_board(const EqualPairs<Slice>& equal, MoveScores<Slice>& scores) {
    score_quiet_square<kSquare>(equal, scores);
    if constexpr (kSquare + 1 < kSquares) score_quiet_board<kSquare + 1>(equal, scores);
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
