// The vector type of the current Highway target, with one game or one move in each 32-bit lane.
#if defined(RUINS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_LANES_INL
#undef RUINS_LANES_INL
#else
#define RUINS_LANES_INL
#endif

#include <bit>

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

HWY_INLINE LaneSet first_lanes(int count) { return (LaneSet{1} << std::min(count, kLanes)) - 1; }

HWY_INLINE LaneSet bits_of(Mask mask) {
    LaneSet bits = 0;
    hn::StoreMaskBits(kTag, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
}

/// Not a constant, or g++ would turn the product with it back into four shifts and sums.
inline Cells one_in_each_byte = 0x01010101;

/// In each lane's top byte, its number of set bits; the other bytes mean nothing. One product sums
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

/// Moves some lanes of any number of vectors to the front. Highway's Compress does this, but below
/// AVX-512 its release 1.0.3 copies a table to the stack at every call.
class Selection {
  public:
    HWY_INLINE explicit Selection(LaneSet lanes) : lanes_(lanes) {}

    HWY_INLINE int size() const { return static_cast<int>(hwy::PopCount(lanes_)); }

    HWY_INLINE Vector operator()(Vector values) const {
        if constexpr (kLanes > kTableLanes)
            return hn::CompressBits(values, reinterpret_cast<const std::uint8_t*>(&lanes_));
        else
            return hn::TableLookupLanes(values, hn::IndicesFromVec(kTag, order()));
    }

  private:
    static constexpr int kTableLanes = 8;

    /// For each set of lanes, their numbers.
    static constexpr auto kOrders = [] {
        std::array<std::array<std::uint8_t, kTableLanes>, 1 << kTableLanes> orders{};
        for (unsigned lanes = 0; lanes < orders.size(); ++lanes)
            for (unsigned left = lanes, place = 0; left != 0; left &= left - 1)
                orders[lanes][place++] = std::countr_zero(left);
        return orders;
    }();

    HWY_INLINE Vector order() const {
        return hn::PromoteTo(kTag,
                             hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), kOrders[lanes_].data()));
    }

    LaneSet lanes_;
};

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
