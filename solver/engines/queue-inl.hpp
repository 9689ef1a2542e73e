// The games that the batch engine has in play: an array for each field, with no gaps.
#if defined(RUINS_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_QUEUE_INL
#undef RUINS_QUEUE_INL
#else
#define RUINS_QUEUE_INL
#endif

#include "solver/bitboard/packing.hpp"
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

/// What a game carries with it, after the three planes of its board.
enum FieldName { kPosition = kPlanes, kLedger, kScoreAddress, kFields };

/// kLedger holds three counts, as every field is copied twice in every wave. From its lowest bit:
/// the turn's score, the turns after this one, and the wall left, which goes below 0 if it runs
/// out.
constexpr int kTurnsLeftShift = 11;
constexpr int kWallLeftShift = 20;
constexpr Cells kTurnScore = (1U << kTurnsLeftShift) - 1;
constexpr Cells kTurnsLeft = (1U << kWallLeftShift) - 1 - kTurnScore;
constexpr Cells kExhausted = 1U << 31;
static_assert(kMaxWall + kCells <= kTurnScore && kMaxWall < kExhausted >> kWallLeftShift &&
              kMaxTurns <= kTurnsLeft >> kTurnsLeftShift);

constexpr Cells new_ledger(const PackedGame& game) {
    const Cells wall_size = game.wall_end - game.wall_begin;
    return wall_size << kWallLeftShift | (game.turn_limit - 1) << kTurnsLeftShift;
}

/// kScoreAddress says which game it is and in which turn, by the offset of that score in the
/// outcomes.
constexpr Cells kScoreBytes = sizeof(Outcome::scores[0]);

constexpr Cells score_offset(std::size_t game, int turn) {
    return game * sizeof(Outcome) + offsetof(Outcome, scores) + turn * kScoreBytes;
}

constexpr std::size_t game_of(Cells offset) { return offset / sizeof(Outcome); }

using LaneGames = std::array<Vector, kFields>;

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
