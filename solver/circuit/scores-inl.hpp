// The first wave of every move, bit-sliced: a Slice holds one bit from each of many games, so every
// operation here is one logic gate applied to all of them, and a rotation is only a renaming.
#if defined(RUINS_SCORES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_SCORES_INL
#undef RUINS_SCORES_INL
#else
#define RUINS_SCORES_INL
#endif

#include "solver/bitboard/relics-inl.hpp"
#include "solver/circuit/wiring.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

template <class Slice>
using SlicedCells = std::array<Slice, kCells>;

template <class Slice>
using SlicedBoard = std::array<Planes<Slice>, kCells>;

inline constexpr std::size_t kScoreDigits = 5;

/// In binary, lowest digit first.
template <class Slice>
using SlicedScore = std::array<Slice, kScoreDigits>;

template <class Slice>
using MoveScores = std::array<SlicedScore<Slice>, kMoves>;

/// Whether each of kWiring's pairs of cells holds equal pieces. The 27 moves share these.
template <class Slice>
using EqualPairs = std::array<Slice, kWiring.pair_count>;

template <class Slice, std::size_t kCount>
HWY_INLINE std::array<Slice, kCount> zeros() {
    std::array<Slice, kCount> slices;
    RUINS_UNROLL(32)
    for (std::size_t i = 0; i < kCount; ++i) slices[i] = constant<Slice>(0);
    return slices;
}

template <class Slice>
HWY_INLINE void compare_pairs(const SlicedBoard<Slice>& board, EqualPairs<Slice>& equal) {
    // A cell at a time, so that its pieces stay in registers, and one NOT serves all its pairs.
    RUINS_UNROLL(32)
    for (int a = 0; a < kCells - 1; ++a) {
        const auto [low, middle, high] = board[a];
        const Slice not_low = AndNot(low, constant<Slice>(~Cells{0}));
        RUINS_UNROLL(32)
        for (int b = 0; b < kCells; ++b)
            if (const int number = kWiring.pair_numbers[a][b]; number != 0)
                equal[number - 1] =
                    AndNot((middle ^ board[b][1]) | (high ^ board[b][2]), not_low ^ board[b][0]);
    }
}

/// Loops over cells and sides unroll fully, so the tests on an edge's existence cost nothing.
template <class Slice>
HWY_INLINE std::array<Slice, 4> links_of(const EqualPairs<Slice>& equal, const Sides& sides,
                                         const EdgeWires& wires = kWiring.unmoved) {
    std::array<Slice, 4> links;
    RUINS_UNROLL(4)
    for (int side = 0; side < 4; ++side)
        links[side] =
            sides[side].edge == kNoEdge ? constant<Slice>(0) : equal[wires[sides[side].edge]];
    return links;
}

/// The relic rule of relics-inl.hpp, a cell at a time, on the board that `wires` makes.
template <class Slice>
HWY_INLINE SlicedCells<Slice> sliced_relic_cells(const EqualPairs<Slice>& equal,
                                                 const EdgeWires& wires) {
    SlicedCells<Slice> hubs;
    SlicedCells<Slice> relics;
    RUINS_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) {
        const auto links = links_of(equal, kNeighbours[cell], wires);
        hubs[cell] = at_least_two(links[0], links[1], links[2], links[3]);
        relics[cell] = constant<Slice>(0);
        RUINS_UNROLL(2)
        for (int side = 0; side < kEarlierSides; ++side) {
            const auto [edge, other] = kNeighbours[cell][side];
            if (edge == kNoEdge) continue;
            const Slice in_relic = links[side] & (hubs[cell] | hubs[other]);
            relics[cell] = relics[cell] | in_relic;
            relics[other] = relics[other] | in_relic;
        }
    }
    return relics;
}

/// Adds up kCount bits of one weight, with a full adder for every two of them. Returns the lowest
/// bit of their sum.
template <class Slice, std::size_t kCount>
HWY_INLINE Slice add_column(const std::array<Slice, kCount>& bits,
                            std::array<Slice, kCount / 2>& carries) {
    Slice sum = bits[0];
    RUINS_UNROLL(16)
    for (std::size_t i = 1; i < kCount; i += 2) {
        const Slice second = i + 1 < kCount ? bits[i + 1] : constant<Slice>(0);
        const Slice partial = sum ^ bits[i];
        carries[i / 2] = (sum & bits[i]) | (partial & second);
        sum = partial ^ second;
    }
    return sum;
}

/// Counts `bits` into the digits of `score` from kDigit up.
template <std::size_t kDigit = 0, class Slice, std::size_t kCount>
HWY_INLINE void count_bits(const std::array<Slice, kCount>& bits, SlicedScore<Slice>& score) {
    if constexpr (kDigit < kScoreDigits) {
        std::array<Slice, kCount / 2> carries;
        score[kDigit] = add_column(bits, carries);
        count_bits<kDigit + 1>(carries, score);
    }
}

template <class Slice>
HWY_NOINLINE void score_any_board(const EqualPairs<Slice>& equal, MoveScores<Slice>& scores) {
    RUINS_UNROLL(1)
    for (int rank = 0; rank < kMoves; ++rank)
        count_bits(sliced_relic_cells(equal, kWiring.moves[rank]), scores[rank]);
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
