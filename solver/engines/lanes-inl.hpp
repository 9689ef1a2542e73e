// The vector type of the current Highway target, with one game or one move in each 32-bit lane.
#if defined(RUINS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_LANES_INL
#undef RUINS_LANES_INL
#else
#define RUINS_LANES_INL
#endif

#include "solver/bitboard/relics-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

using Tag = hn::ScalableTag<Cells>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
inline constexpr Tag kTag;
inline constexpr int kLanes = hn::MaxLanes(kTag);

/// One bit for each lane.
using LaneSet = std::uint64_t;

HWY_INLINE LaneSet bits_of(Mask mask) {
    LaneSet bits = 0;
    hn::StoreMaskBits(kTag, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
}

/// Not a constant, or g++ would turn the product with it back into four shifts and sums.
inline Cells one_in_each_byte = 0x01010101;

/// In each lane's top byte, its number of set bits. Each other byte is below 32. One product sums
/// the bytes' counts, where Highway's own count of a whole lane takes six steps.
template <class Lanes>
HWY_INLINE Lanes counts_on_top(Lanes cells) {
    if constexpr (kLanes == 1) {
        return hn::ShiftLeft<24>(hn::PopulationCount(cells));
    } else {
        const hn::Repartition<std::uint8_t, hn::DFromV<Lanes>> bytes;
        const auto counts = hn::PopulationCount(hn::BitCast(bytes, cells));
        return hn::BitCast(kTag, counts) * hn::Set(kTag, one_in_each_byte);
    }
}

HWY_INLINE Vector counts(Vector cells) { return hn::ShiftRight<24>(counts_on_top(cells)); }

/// The same count on top of the three lower bytes of `below`. A byte under 32 may be spoilt.
template <class Lanes>
HWY_INLINE Lanes counts_above(Lanes below, Lanes cells) {
    if constexpr (kLanes == 1) {
        return counts_on_top(cells) | below;
    } else {
        const hn::Repartition<std::uint8_t, hn::DFromV<Lanes>> bytes;
        return hn::BitCast(
            kTag, hn::Max(hn::BitCast(bytes, counts_on_top(cells)), hn::BitCast(bytes, below)));
    }
}

/// One order for the lanes of any number of vectors: the kept lanes first, then the others from
/// the last. Highway's Compress would take a call for each side of each vector.
class Selection {
  public:
    HWY_INLINE explicit Selection(Mask kept)
        : order_(order_of(kept)), size_(hn::CountTrue(kTag, kept)) {}

    /// How many are kept.
    HWY_INLINE std::size_t size() const { return size_; }

    HWY_INLINE Vector operator()(Vector values) const {
        return hn::TableLookupLanes(values, hn::IndicesFromVec(kTag, order_));
    }

  private:
    static constexpr int kTableLanes = std::min(kLanes, 8);

    static constexpr auto kOrders = [] {
        std::array<std::array<std::uint8_t, kTableLanes>, 1 << kTableLanes> orders{};
        for (Cells kept = 0; kept < orders.size(); ++kept)
            for (int lane = 0, front = 0, back = kTableLanes; lane < kTableLanes; ++lane)
                orders[kept][holds(kept, lane) ? front++ : --back] = lane;
        return orders;
    }();

    static HWY_INLINE Vector order_of(Mask kept) {
        if constexpr (kLanes > kTableLanes) {
            const Vector lanes = hn::Iota(kTag, 0);
            return hn::IfThenElse(hn::FirstN(kTag, hn::CountTrue(kTag, kept)),
                                  hn::Compress(lanes, kept),
                                  hn::Reverse(kTag, hn::Compress(lanes, hn::Not(kept))));
        }
        return hn::PromoteTo(
            kTag, hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), kOrders[bits_of(kept)].data()));
    }

    Vector order_;
    std::size_t size_;
};

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
