// What the batch engine knows of a game, and how a wave and a turn change that.
#if defined(RUINS_LEDGER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_LEDGER_INL
#undef RUINS_LEDGER_INL
#else
#define RUINS_LEDGER_INL
#endif

#include "solver/bitboard/packing.hpp"
#include "solver/engines/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

/// What a game carries with it, after the three planes of its board.
enum FieldName { kPosition = kPlanes, kLedger, kScoreAddress, kFields };

template <class Word>
using GameFields = std::array<Word, kFields>;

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

constexpr Cells first_score_of(std::size_t game) {
    return game * sizeof(Outcome) + offsetof(Outcome, scores);
}

constexpr std::size_t game_of(Cells offset) { return offset / Cells{sizeof(Outcome)}; }

constexpr int turn_of(Cells offset) {
    return static_cast<int>((offset % Cells{sizeof(Outcome)} - first_score_of(0)) / kScoreBytes);
}

/// `taken` is the number of `holes`, and `fresh` has their new pieces in place.
template <class Word>
HWY_INLINE void take_wave(GameFields<Word>& game, const Word& holes, const Planes<Word>& fresh,
                          const Word& taken) {
    for (int plane = 0; plane < kPlanes; ++plane)
        game[plane] = AndNot(holes, game[plane]) | fresh[plane];
    game[kPosition] = game[kPosition] + taken;
    game[kLedger] = game[kLedger] + (taken - ShiftLeft<kWallLeftShift>(taken));
}

template <class Word>
HWY_INLINE void start_next_turn(GameFields<Word>& game) {
    game[kScoreAddress] = game[kScoreAddress] + constant<Word>(kScoreBytes);
    game[kLedger] =
        (game[kLedger] & constant<Word>(~kTurnScore)) - constant<Word>(1U << kTurnsLeftShift);
}

HWY_INLINE Mask both_positive(Vector a, Vector b) {
    const hn::RebindToSigned<Tag> tag;
    return hn::RebindMask(kTag, hn::Min(hn::BitCast(tag, a), hn::BitCast(tag, b)) > hn::Zero(tag));
}

/// After a wave: it left `holes`, and the wall held out. Its score keeps the ledger from being 0.
HWY_INLINE Mask has_next_wave(Vector ledgers, Vector holes) {
    return both_positive(ledgers, holes);
}

/// At the end of a turn: it scored, the wall held out, and it was not the last.
HWY_INLINE Mask has_next_turn(Vector ledgers) {
    return both_positive(ledgers & hn::Set(kTag, kExhausted | kTurnScore),
                         ledgers & hn::Set(kTag, kTurnsLeft));
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
