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

/// One number for each game in a queue, and room for a whole vector stored past either end.
struct alignas(Vector) Field : std::array<Cells, kWidth + 2 * kLanes> {
    Vector load(std::size_t first) const { return hn::LoadU(kTag, data() + first); }
    void store(std::size_t first, Vector values) { hn::StoreU(values, kTag, data() + first); }
};

/// The places of a round.
constexpr std::size_t kBottom = kLanes;
constexpr std::size_t kTop = kBottom + kWidth;

using LaneGames = GameFields<Vector>;

struct Queue {
    GameFields<Field> fields{};

    Bitboard board(std::size_t i) const { return {fields[0][i], fields[1][i], fields[2][i]}; }

    GameFields<Cells> game(std::size_t place) const {
        GameFields<Cells> game;
        for (int field = 0; field < kFields; ++field) game[field] = fields[field][place];
        return game;
    }

    void put(std::size_t place, const GameFields<Cells>& game) {
        for (int field = 0; field < kFields; ++field) fields[field][place] = game[field];
    }

    HWY_INLINE LaneGames load(std::size_t first) const {
        LaneGames games;
        for (int field = 0; field < kFields; ++field) games[field] = fields[field].load(first);
        return games;
    }

    HWY_INLINE void store(std::size_t first, const LaneGames& games) {
        // From one pointer, or g++ keeps a register for each field and runs out.
        auto* const place = reinterpret_cast<std::byte*>(fields[0].data() + first);
        for (int field = 0; field < kFields; ++field)
            hn::StoreU(games[field], kTag, reinterpret_cast<Cells*>(place + field * sizeof(Field)));
    }
};

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
