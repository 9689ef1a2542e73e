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

struct Trials {
    Planes<PerMove<Cells>> boards;
    PerMove<Cells> holes;
    PerMove<Cells> keys;
};

/// A plane after the moves from rank `first` on. No two rows share a cell, so XOR does as well as
/// OR, and g++ would split a chain of ORs, at the cost of a load.
HWY_INLINE Vector after_moves(const std::array<const Cells*, kSide>& rows, int first) {
    std::array<Vector, kSide> parts;
    for (int column = 0; column < kSide; ++column)
        parts[column] = hn::LoadU(kTag, rows[column] + first);
    return (((parts[0] | parts[1]) ^ parts[2]) | parts[3]) ^ parts[4];
}

HWY_INLINE PerVector<Planes<Vector>> make_every_move(const Bitboard& board, Trials& trials) {
    PerVector<Planes<Vector>> moved;
    for (int plane = 0; plane < kPlanes; ++plane) {
        const auto rows = rotation_rows(board[plane]);
        for (int i = 0; i < kVectors; ++i) {
            moved[i][plane] = after_moves(rows, i * kLanes);
            hn::Store(moved[i][plane], kTag, &trials.boards[plane][i * kLanes]);
        }
    }
    return moved;
}

/// A board stands for its relics. The proofs bring another type, which stands for any set of cells.
template <class Moved>
HWY_INLINE int largest_key(const PerVector<Moved>& moved, Trials& trials) {
    const hn::RebindToSigned<Tag> signed_tag;
    auto best = hn::Zero(signed_tag);
    RUINS_UNROLL(8)
    for (int i = 0; i < kVectors; ++i) {
        const Vector holes = relic_cells(moved[i]);
        const Vector keys = hn::OrAnd(hn::Load(kTag, &kKeyBits[i * kLanes]), counts_on_top(holes),
                                      hn::Set(kTag, ~Cells{0} << kScoreShift));
        hn::Store(holes, kTag, &trials.holes[i * kLanes]);
        hn::Store(keys, kTag, &trials.keys[i * kLanes]);
        best = hn::Max(best, hn::BitCast(signed_tag, keys));
    }
    return hn::GetLane(hn::MaxOfLanes(signed_tag, best));
}

/// Makes every move, and returns the largest key.
HWY_INLINE int try_moves(const Bitboard& board, Trials& trials) {
    return largest_key(make_every_move(board, trials), trials);
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
