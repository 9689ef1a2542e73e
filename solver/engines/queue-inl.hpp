// The games that the batch engine has in play: an array for each field, with no gaps.
#if defined(RUINS_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_QUEUE_INL
#undef RUINS_QUEUE_INL
#else
#define RUINS_QUEUE_INL
#endif

#include "solver/engines/ledger-inl.hpp"
#include "solver/engines/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

/// The games in a round: one for each bit of a vector.
constexpr int kWidth = kLaneBits * kLanes;

/// One number for each game in a queue, and room for a whole vector stored at its end.
struct alignas(Vector) Field : std::array<Cells, kWidth + kLanes> {
    Vector load(int first) const { return hn::Load(kTag, data() + first); }
    void store(int first, Vector values) { hn::StoreU(values, kTag, data() + first); }
};

using LaneGames = GameFields<Vector>;

struct Queue {
    std::array<Field, kFields> fields{};
    int size = 0;

    Bitboard board(int i) const { return {fields[0][i], fields[1][i], fields[2][i]}; }

    HWY_INLINE Planes<Vector> boards(int first) const {
        return {fields[0].load(first), fields[1].load(first), fields[2].load(first)};
    }

    HWY_INLINE LaneGames load(int first) const {
        LaneGames games;
        for (int field = 0; field < kFields; ++field) games[field] = fields[field].load(first);
        return games;
    }

    /// Puts the `kept` games of `games` from `end` on, and returns the new end.
    HWY_INLINE int put(int end, const LaneGames& games, const Selection& kept) {
        for (int field = 0; field < kFields; ++field) fields[field].store(end, kept(games[field]));
        return end + kept.size();
    }
};

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
