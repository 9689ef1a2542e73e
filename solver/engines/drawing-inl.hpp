// How the batch engine draws a wave's pieces from the walls. Each game needs a load and a deposit
// for each plane, which vectors cannot do, so all the rest is done in vectors before and after.
//
// A load begins at a whole byte, and so with up to seven pieces that are gone. They are not shifted
// out, but deposited too: into false holes, in a margin of seven bits below the board.
#if defined(RUINS_DRAWING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_DRAWING_INL
#undef RUINS_DRAWING_INL
#else
#define RUINS_DRAWING_INL
#endif

#include "solver/engines/queue-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

/// The next wave of each game in a queue.
class Draws {
  public:
    HWY_INLINE void prepare(std::size_t first, Vector positions, Vector holes) {
        const Vector left_in_byte = hn::AndNot(positions, hn::Set(kTag, kBytePieces - 1));
        const Vector false_holes = hn::Set(kTag, only(kMargin) - 1) >> left_in_byte;
        holes_.store(first, hn::ShiftLeft<kMargin>(holes) | false_holes);
        bytes_.store(first, bytes_of(positions));
    }

    /// For the games from `begin` up to `end`, and meaningless pieces for a vector's lanes past
    /// them.
    template <class Deposit>
    HWY_INLINE void draw(const Walls walls, std::size_t begin, std::size_t end) {
        constexpr std::size_t kAtOnce = std::min(kLanes, 8);
        bytes_.store(end, hn::Zero(kTag));
        for (std::size_t first = begin; first < end; first += kAtOnce) {
            RUINS_UNROLL(8)
            for (std::size_t lane = 0; lane < kAtOnce; ++lane) {
                const std::size_t i = first + lane;
                const Planes<Cells> drawn = Deposit::deposit(walls.pieces_in(bytes_[i]), holes_[i]);
                for (int plane = 0; plane < kPlanes; ++plane) fresh_[plane][i] = drawn[plane];
            }
        }
    }

    Cells holes_of(std::size_t game) const { return holes_[game] >> kMargin; }

    HWY_INLINE Vector holes(std::size_t first) const { return without_margin(holes_, first); }

    /// The pieces that were drawn, in their holes.
    HWY_INLINE Planes<Vector> fresh(std::size_t first) const {
        return {without_margin(fresh_[0], first), without_margin(fresh_[1], first),
                without_margin(fresh_[2], first)};
    }

  private:
    static constexpr int kMargin = kBytePieces - 1;
    static_assert(kMargin + kCells <= kLaneBits);

    /// Walls::byte_of, in lanes.
    static HWY_INLINE Vector bytes_of(Vector positions) {
        const Vector windows = hn::ShiftRight<std::countr_zero(kWindowStep)>(positions);
        const Vector within = positions & hn::Set(kTag, kWindowStep - 1);
        return hn::ShiftLeft<std::countr_zero(sizeof(WallWindow))>(windows) |
               hn::ShiftRight<std::countr_zero(kBytePieces)>(within);
    }

    static HWY_INLINE Vector without_margin(const Field& field, std::size_t first) {
        return hn::ShiftRight<kMargin>(field.load(first));
    }

    Field bytes_{};
    Field holes_{};
    Planes<Field> fresh_{};
};

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
