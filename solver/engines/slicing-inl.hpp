// The way from a queue into the move circuit, and back.
#if defined(RUINS_SLICING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_SLICING_INL
#undef RUINS_SLICING_INL
#else
#define RUINS_SLICING_INL
#endif

#include "solver/circuit/scores-inl.hpp"
#include "solver/engines/queue-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

static HWY_NOINLINE HWY_FLATTEN void slice_plane(const Field& field, int plane,
                                                 SlicedBoard<Vector>& board) {
    std::array<Vector, kLaneBits> half_done;
    move_bytes<Towards::kSlices>([&](int row) { return field.load(kBottom + row * kLanes); },
                                 [&](int row, Vector bytes) { half_done[row] = bytes; });
    move_bits([&](int row) { return half_done[row]; },
              [&](int cell, Vector slice) {
                  if (cell < kCells) board[cell][plane] = slice;
              });
}

template <std::size_t kCount>
static HWY_NOINLINE HWY_FLATTEN void unslice(const std::array<Vector, kCount>& slices,
                                             Field& field) {
    std::array<Vector, kLaneBits> half_done;
    move_bits([&](std::size_t bit) { return bit < kCount ? slices[bit] : hn::Zero(kTag); },
              [&](int row, Vector bytes) { half_done[row] = bytes; });
    move_bytes<Towards::kGames>(
        [&](int row) { return half_done[row]; },
        [&](int row, Vector words) { field.store(kBottom + row * kLanes, words); });
}

/// Not a lambda, which older compilers do not build for the Highway target around it.
struct NoGame {
    HWY_INLINE bool operator()(Vector games) const {
        return hn::AllTrue(kTag, games == hn::Zero(kTag));
    }
};

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
