// Lemmas about scores, wall positions and counts of turns: for K up to 100 and M up to 1000 they
// add up as whole numbers do, and end a game when the rules do.
#include <gtest/gtest.h>

#include <numeric>

#include "props/proofs/rules.hpp"
#include "props/proofs/vector_steps.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/engines/ledger-inl.hpp"
#include "solver/engines/wall_cursor.hpp"

namespace ruins::props {
namespace {

using portable::kLedger;
using portable::kPosition;
using portable::kScoreAddress;

/// Far more than the sums below can reach, so they are the sums of whole numbers.
constexpr int kWide = 48;

z3::expr number(const char* name) { return prover().bv_const(name, kWide); }
z3::expr wide(std::int64_t value) { return prover().bv_val(value, kWide); }
z3::expr wide(const WordTerm& word) { return z3::zext(word.term, kWide - 32); }
WordTerm word(const z3::expr& value) { return WordTerm(value.extract(31, 0)); }

z3::expr within(const z3::expr& value, int lowest, const z3::expr& highest) {
    return value >= wide(lowest) && value <= highest;
}

/// Any wave of any game of a batch of `games`, whose wall has held out so far.
struct AnyWave {
    explicit AnyWave(std::int64_t games)
        : is_possible(within(begin, 0, wide((games - 1) * windows_for(kMaxWall) * kWindowStep)) &&
                      within(size, 0, wide(kMaxWall)) && within(used, 0, size) &&
                      within(score, 0, used) && within(taken, 0, wide(kCells))) {}

    z3::expr begin = number("begin");  ///< The wall's place among the packed walls.
    z3::expr size = number("size");
    z3::expr used = number("used");
    z3::expr score = number("score");  ///< Of the turn so far.
    z3::expr taken = number("taken");
    z3::expr is_possible;
};

bool cursor_adds_up(std::int64_t games) {
    const AnyWave wave(games);
    const z3::expr position = wave.begin + wave.used;
    WallCursor<WordTerm> wall{word(position), word(position - wave.score),
                              word(wave.begin + wave.size)};
    wall.take(word(wave.taken));
    const z3::expr exhausted = wall.exhausted();
    const z3::expr score = wide(wall.end_turn());
    return always(z3::implies(wave.is_possible,
                              wide(wall.position) == position + wave.taken &&
                                  exhausted == (wave.taken > wave.size - wave.used) &&
                                  score == wave.score + wave.taken && score <= wide(UINT16_MAX) &&
                                  wall.turn_begin.term == wall.position.term));
}

TEST(Proof, TheWallCursorAddsUp) { EXPECT_TRUE(cursor_adds_up(PackedGames::kMaxGames)); }

TEST(Proof, TwinWithTooManyGamesForACursor) {
    EXPECT_FALSE(cursor_adds_up(8 * PackedGames::kMaxGames));
}

/// What a ledger is to be, for numbers or terms.
auto ledger_of(const auto& score, const auto& turns_left, const auto& wall_left) {
    return score + turns_left * (1 << portable::kTurnsLeftShift) +
           wall_left * (1 << portable::kWallLeftShift);
}

using Fields = portable::GameFields<WordTerm>;

/// Over a wave, and over the end of a turn that has a next.
bool fields_add_up(void (*start_next_turn)(Fields&)) {
    const AnyWave wave(PackedGames::kMaxGames);
    const z3::expr turns_left = number("turns left");
    const z3::expr wall_left = wave.size - wave.used;
    const WordTerm holes = unknown_word("holes");
    const Planes<WordTerm> fresh{unknown_word("f0"), unknown_word("f1"), unknown_word("f2")};
    Fields game{unknown_word("b0"), unknown_word("b1"), unknown_word("b2")};
    game[kPosition] = word(wave.begin + wave.used);
    game[kLedger] = word(ledger_of(wave.score, turns_left, wall_left));
    game[kScoreAddress] = unknown_word("address");

    Fields expected = game;
    z3::expr_vector claims(prover());
    const auto claim_expected = [&] {
        for (int field = 0; field < portable::kFields; ++field)
            claims.push_back(game[field].term == expected[field].term);
    };
    portable::take_wave(game, holes, fresh, word(wave.taken));
    for (int plane = 0; plane < kPlanes; ++plane)
        expected[plane] = WordTerm((expected[plane].term & ~holes.term) | fresh[plane].term);
    expected[kPosition] = word(wave.begin + wave.used + wave.taken);
    expected[kLedger] =
        word(ledger_of(wave.score + wave.taken, turns_left, wall_left - wave.taken));
    claim_expected();
    claims.push_back(wide(game[kPosition]) == wave.begin + wave.used + wave.taken);

    start_next_turn(game);
    expected[kLedger] = word(ledger_of(wide(0), turns_left - 1, wall_left - wave.taken));
    expected[kScoreAddress] = expected[kScoreAddress] + WordTerm(sizeof(std::uint16_t));
    claim_expected();
    return always(z3::implies(wave.is_possible && within(turns_left, 0, wide(kMaxTurns - 1)),
                              z3::mk_and(claims)));
}

TEST(Proof, AWaveAndATurnKeepABatchGamesFieldsTrue) {
    EXPECT_TRUE(fields_add_up(portable::start_next_turn));
}

TEST(Proof, TwinThatClearsTenBitsOfTheScore) {
    EXPECT_FALSE(fields_add_up([](Fields& game) {
        const WordTerm kept = game[kLedger] & WordTerm(1024U);
        portable::start_next_turn(game);
        game[kLedger] = game[kLedger] | kept;
    }));
}

bool ledgers_start_true(Cells (*new_ledger)(const PackedGame&)) {
    constexpr std::uint32_t kBegin = 5 * kWindowStep;
    for (int turns = 1; turns <= kMaxTurns; ++turns)
        for (Cells size = 0; size <= kMaxWall; ++size)
            if (new_ledger({{}, kBegin, kBegin + size, turns}) != ledger_of(0, turns - 1, size))
                return false;
    return true;
}

TEST(Proof, ANewLedgerHoldsKAndM) { EXPECT_TRUE(ledgers_start_true(portable::new_ledger)); }

TEST(Proof, TwinThatKeepsKInSixBits) {
    EXPECT_FALSE(ledgers_start_true([](const PackedGame& game) {
        return portable::new_ledger({{}, game.wall_begin, game.wall_end, game.turn_limit % 64});
    }));
}

/// On every ledger that a wave can leave.
bool reads_ledgers(const VectorSteps& steps) {
    constexpr int kWidestVector = 64;
    for (int turns_left = 0; turns_left < kMaxTurns; ++turns_left) {
        for (int wall_left = -kCells; wall_left <= kMaxWall; ++wall_left) {
            const int scores = kMaxWall - wall_left + 1;
            Words ledgers(hwy::RoundUpTo(scores, kWidestVector));
            std::iota(ledgers.begin(), ledgers.end(), ledger_of(0, turns_left, wall_left));
            Words with_holes = ledgers;
            Words without = ledgers;
            Words has_next = ledgers;
            steps.has_next_wave(with_holes, kAllCells >> turns_left % kCells);
            steps.has_next_wave(without, 0);
            steps.has_next_turn(has_next);
            const Cells ran_out = wall_left < 0 ? 1 : 0;
            const Cells may_go_on = wall_left >= 0 && turns_left > 0 ? 1 : 0;
            Cells wrong = has_next[0];
            for (Cells score = 0; std::cmp_less(score, scores); ++score)
                wrong |= without[score] |
                         (score == 0
                              ? 0
                              : (with_holes[score] ^ ran_out ^ 1) | (has_next[score] ^ may_go_on)) |
                         ((ledgers[score] & portable::kTurnScore) ^ score) |
                         ((ledgers[score] & portable::kExhausted) ^ ran_out << 31);
            if (wrong != 0) return false;
        }
    }
    return true;
}

TEST(Proof, ALedgerGivesTheScoreAndEndsAGameWhenTheRulesDo) {
    for (const VectorSteps& steps : vector_steps()) EXPECT_TRUE(reads_ledgers(steps)) << steps.name;
}

TEST(Proof, TwinThatTakesAnEmptyWallForExhausted) {
    VectorSteps twin = vector_steps().front();
    twin.has_next_wave = [](Words& ledgers, Cells holes) {
        for (Cells& ledger : ledgers) ledger -= 1U << portable::kWallLeftShift;
        vector_steps().front().has_next_wave(ledgers, holes);
    };
    EXPECT_FALSE(reads_ledgers(twin));
}

/// Whether an address names its game and turn, up to the one after the last, in a batch of `games`.
bool addresses_scores(std::size_t games) {
    for (std::size_t game = games; game-- > 0;) {
        const Cells first = portable::first_score_of(game);
        if (first != game * sizeof(Outcome) + offsetof(Outcome, scores)) return false;
        for (int turn = 0; turn <= kMaxTurns; ++turn) {
            const Cells address = first + turn * sizeof(std::uint16_t);
            if (portable::game_of(address) != game || portable::turn_of(address) != turn)
                return false;
        }
    }
    return true;
}

TEST(Proof, EveryScoreOfEveryGameHasItsAddress) {
    EXPECT_TRUE(addresses_scores(PackedGames::kMaxGames));
}

TEST(Proof, TwinWithTooManyGamesForAnAddress) {
    EXPECT_FALSE(addresses_scores(32 * PackedGames::kMaxGames));
}

}  // namespace
}  // namespace ruins::props
