// The choice of a move, bit-sliced: a Slice holds one bit from each of many games, so every
// operation here is one logic gate applied to all of them, and a rotation is only a renaming.
#if defined(RUINS_SLICED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_SLICED_INL
#undef RUINS_SLICED_INL
#else
#define RUINS_SLICED_INL
#endif

#include "solver/relics-inl.hpp"
#include "solver/wiring.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

template <class Slice>
using SlicedCells = std::array<Slice, kCells>;

template <class Slice>
using SlicedBoard = std::array<Planes<Slice>, kCells>;

/// A number from 0 to 31, lowest bit first.
template <class Slice>
using SlicedScore = std::array<Slice, 5>;

/// Whether each of kWiring's pairs of cells holds equal pieces. The 27 moves share these.
template <class Slice>
using EqualPairs = std::array<Slice, kWiring.pair_count>;

/// kWiring.moves as byte offsets into EqualPairs, which saves a shift for every edge of every move.
template <class Slice>
inline constexpr auto kWires = [] {
    auto moves = kWiring.moves;
    for (EdgeWires& wires : moves)
        for (std::uint16_t& wire : wires) wire *= sizeof(Slice);
    return moves;
}();

template <class Slice>
HWY_INLINE const Slice& at_offset(const EqualPairs<Slice>& equal, std::size_t offset) {
    return *reinterpret_cast<const Slice*>(reinterpret_cast<const std::byte*>(&equal) + offset);
}

template <class Slice>
HWY_INLINE void compare_pairs(const SlicedBoard<Slice>& board, EqualPairs<Slice>& equal) {
    RUINS_UNROLL(256)
    for (int pair = 0; pair < kWiring.pair_count; ++pair) {
        const auto [a, b] = kWiring.pairs[pair];
        equal[pair] = AndNot(differing(board[a], board[b]), constant<Slice>(~Cells{0}));
    }
}

/// The relic rule of relics-inl.hpp, a cell at a time, on the board that `wires` makes. The loops
/// unroll fully, so the tests on an edge's existence cost nothing.
template <class Slice>
HWY_INLINE SlicedCells<Slice> sliced_relic_cells(const EqualPairs<Slice>& equal,
                                                 const EdgeWires& wires) {
    const auto none = constant<Slice>(0);
    SlicedCells<Slice> hubs;
    SlicedCells<Slice> relics;
    RUINS_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) {
        std::array<Slice, 4> links;
        RUINS_UNROLL(4)
        for (int side = 0; side < 4; ++side) {
            const int edge = kNeighbours[cell][side].edge;
            links[side] = edge == kNoEdge ? none : at_offset(equal, wires[edge]);
        }
        hubs[cell] = at_least_two(links[0], links[1], links[2], links[3]);
        relics[cell] = none;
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

/// Adds up kCount bits of one weight into `score`, with a full adder for every two of them.
template <std::size_t kWeight = 0, class Slice, std::size_t kCount>
HWY_INLINE void add_bits(const std::array<Slice, kCount>& bits, SlicedScore<Slice>& score) {
    std::array<Slice, kCount / 2> carries;
    Slice sum = bits[0];
    RUINS_UNROLL(16)
    for (std::size_t i = 1; i < kCount; i += 2) {
        const Slice second = i + 1 < kCount ? bits[i + 1] : constant<Slice>(0);
        const Slice partial = sum ^ bits[i];
        carries[i / 2] = (sum & bits[i]) | (partial & second);
        sum = partial ^ second;
    }
    score[kWeight] = sum;
    if constexpr (kCount > 1) add_bits<kWeight + 1>(carries, score);
}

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

/// For each rank, the games that choose it. A dead game chooses rank 0.
template <class Slice>
HWY_INLINE std::array<Slice, kMoves> choose_moves(const SlicedBoard<Slice>& board) {
    EqualPairs<Slice> equal;
    compare_pairs(board, equal);

    // Unrolled, the moves share terms and need a sixth fewer instructions, but take no less time:
    // only the loop fits the micro-op cache.
    SlicedScore<Slice> best;
    best.fill(constant<Slice>(0));
    std::array<Slice, kMoves> chosen;
    RUINS_UNROLL(1)
    for (int rank = 0; rank < kMoves; ++rank) {
        SlicedScore<Slice> score;
        add_bits(sliced_relic_cells(equal, kWires<Slice>[rank]), score);
        chosen[rank] = raise_to(best, score);
    }

    // The last move to raise the best score is the first to reach it.
    auto undecided = constant<Slice>(~Cells{0});
    for (int rank = kMoves - 1; rank > 0; --rank) {
        chosen[rank] = chosen[rank] & undecided;
        undecided = undecided ^ chosen[rank];
    }
    chosen[0] = undecided;
    return chosen;
}

/// One plane of `board`, with each game's chosen move made.
template <class Slice>
HWY_INLINE SlicedCells<Slice> moved_plane(const SlicedBoard<Slice>& board, int plane,
                                          const std::array<Slice, kMoves>& chosen) {
    SlicedCells<Slice> moved;
    RUINS_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) {
        auto moving = constant<Slice>(0);
        auto arriving = constant<Slice>(0);
        RUINS_UNROLL(32)
        for (int rank = 0; rank < kMoves; ++rank) {
            const int source = kWiring.sources[rank][cell];
            if (source == cell) continue;
            moving = moving | chosen[rank];
            arriving = arriving | (chosen[rank] & board[source][plane]);
        }
        moved[cell] = arriving | AndNot(moving, board[cell][plane]);
    }
    return moved;
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
