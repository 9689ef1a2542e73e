// How the batch engine draws a wave's pieces from the walls. Each game needs a load for each plane,
// and a pdep if the CPU has it. All the rest is done in vectors, before and after.
//
// A load begins at a whole byte, and so with up to seven pieces that are gone. They are not shifted
// out, but deposited too: into false holes, in a margin of seven bits below the board.
#if defined(RUINS_DRAWING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_DRAWING_INL
#undef RUINS_DRAWING_INL
#else
#define RUINS_DRAWING_INL
#endif

#include "solver/bitboard/deposit.hpp"
#include "solver/engines/queue-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

/// Each bit becomes the XOR of itself and all below it.
template <int kStep = 1, class Word>
HWY_INLINE Word running_parity(const Word& bits) {
    if constexpr (kStep < kLaneBits)
        return running_parity<2 * kStep, Word>(bits ^ ShiftLeft<kStep>(bits));
    else
        return bits;
}

/// A piece rises by the number of `gaps` below its hole: by 16, 8, 4, 2 and 1 places in turn, as
/// that number has those binary digits. On the way in, the holes sink to meet the pieces.
template <int kStep = 1, class Word>
HWY_INLINE Planes<Word> risen(Planes<Word> pieces, const Word& holes, const Word& gaps) {
    if constexpr (kStep < kLaneBits) {
        const Word odd = running_parity(gaps);
        const Word moving = holes & odd;
        pieces = risen<2 * kStep, Word>(pieces, (holes ^ moving) | ShiftRight<kStep>(moving),
                                        AndNot(odd, gaps));
        for (Word& bits : pieces) bits = AndNot(moving, bits) | (ShiftLeft<kStep>(bits) & moving);
    }
    return pieces;
}

/// What pdep gives, by shifts alone, which vectors have. The method is Steele's.
template <class Word>
HWY_INLINE Planes<Word> deposit_by_shifts(Planes<Word> pieces, const Word& holes) {
    pieces = risen(pieces, holes, AndNot(holes, constant<Word>(~Cells{0})));
    for (Word& bits : pieces) bits = bits & holes;
    return pieces;
}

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
        constexpr bool kInLanes = kLanes > 1 && std::same_as<Deposit, TableDeposit>;
        bytes_.store(end, hn::Zero(kTag));
        for (std::size_t first = begin; first < end; first += kAtOnce) {
            RUINS_UNROLL(8)
            for (std::size_t lane = 0; lane < kAtOnce; ++lane) {
                const std::size_t i = first + lane;
                Planes<Cells> drawn = walls.pieces_in(bytes_[i]);
                if constexpr (!kInLanes) drawn = Deposit::deposit(drawn, holes_[i]);
                for (int plane = 0; plane < kPlanes; ++plane) fresh_[plane][i] = drawn[plane];
            }
        }
        if constexpr (kInLanes)
            for (std::size_t first = begin; first < end; first += kLanes) deposit_in_lanes(first);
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

    HWY_INLINE void deposit_in_lanes(std::size_t first) {
        const Planes<Vector> drawn = deposit_by_shifts<Vector>(
            {fresh_[0].load(first), fresh_[1].load(first), fresh_[2].load(first)},
            holes_.load(first));
        for (int plane = 0; plane < kPlanes; ++plane) fresh_[plane].store(first, drawn[plane]);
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
