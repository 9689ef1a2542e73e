// The simd engine's trial of every move, one in each lane.
#if defined(RUINS_TRIALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_TRIALS_INL
#undef RUINS_TRIALS_INL
#else
#define RUINS_TRIALS_INL
#endif

#include "solver/engines/best_move.hpp"
#include "solver/engines/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

inline constexpr int kVectors = (kMoves + kLanes - 1) / kLanes;

template <class T>
using PerVector = std::array<T, kVectors>;

inline constexpr hn::RebindToSigned<Tag> kKeyTag;
using Keys = hn::Vec<hn::RebindToSigned<Tag>>;

struct Trials {
    Planes<PerMove<Cells>> boards;
    PerMove<Cells> holes;
};

HWY_INLINE PerVector<Planes<Vector>> make_every_move(const Bitboard& board, Trials& trials) {
    PerVector<Planes<Vector>> moved;
    RUINS_UNROLL(4)
    for (int plane = 0; plane < kPlanes; ++plane) {
        const auto rows = rotation_rows(board[plane]);
        RUINS_UNROLL(8)
        for (int i = 0; i < kVectors; ++i) {
            const int first = i * kLanes;
            Vector& after = moved[i][plane] = hn::Set(kTag, board[plane]);
            for (int column = first_column_of(first); column <= last_column_of(first + kLanes - 1);
                 ++column)
                after ^= hn::Load(kTag, rows[column] + first);
            hn::Store(after, kTag, &trials.boards[plane][first]);
        }
    }
    return moved;
}

/// A board stands for its relics. The proofs bring another type, which stands for any set of cells.
template <class Moved>
HWY_INLINE PerVector<Keys> keys_of(const PerVector<Moved>& moved, Trials& trials) {
    PerVector<Keys> keys;
    RUINS_UNROLL(8)
    for (int i = 0; i < kVectors; ++i) {
        const Vector holes = relic_cells(moved[i]);
        hn::Store(holes, kTag, &trials.holes[i * kLanes]);
        keys[i] = hn::BitCast(kKeyTag, counts_above(hn::Load(kTag, &kKeyBits[i * kLanes]), holes));
    }
    return keys;
}

HWY_INLINE int largest_of(const PerVector<Keys>& keys) {
    Keys best = keys[0];
    for (int i = 1; i < kVectors; ++i) best = hn::Max(best, keys[i]);
    return hn::GetLane(hn::MaxOfLanes(kKeyTag, best));
}

HWY_INLINE PerVector<Keys> try_moves(const Bitboard& board, Trials& trials) {
    return keys_of(make_every_move(board, trials), trials);
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
