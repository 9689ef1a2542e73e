// Lemmas about a board in three words: its relics, its moves, the scalar engine's choice and the
// refill. docs/proofs.md has the whole chain.
#include <gtest/gtest.h>

#include "props/proofs/rules.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/engines/drawing-inl.hpp"
#include "solver/engines/plain_trials.hpp"

namespace ruins::props {
namespace {

std::vector<int> neighbours_of(int row, int column) {
    std::vector<int> cells;
    for (const auto& [r, c] :
         {std::pair{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}})
        if (r >= 0 && r < kSide && c >= 0 && c < kSide) cells.push_back(cell_index(r, c));
    return cells;
}

BitTerm hold_equal_pieces(const BitBoard& board, int a, int b) {
    BitTerm equal(1U);
    for (int plane = 0; plane < kPlanes; ++plane)
        equal = AndNot(board[std::min(a, b)][plane] ^ board[std::max(a, b)][plane], equal);
    return equal;
}

/// The statement's rule: flood the equal pieces from `start`, and see whether they are three.
BitTerm floods_three(const BitBoard& board, int start) {
    Bits reached;
    reached[start] = BitTerm(1U);
    for (int round = 1; round < kCells; ++round) {
        const Bits before = reached;
        for (int i = 0; i < kCells; ++i) {
            const int cell = cell_index(i / kSide, i % kSide);
            for (const int next : neighbours_of(i / kSide, i % kSide))
                reached[cell] =
                    reached[cell] | (before[next] & hold_equal_pieces(board, cell, next));
        }
    }
    std::array<BitTerm, 4> at_least{BitTerm(1U)};
    for (const BitTerm& member : reached)
        for (int count = 3; count > 0; --count)
            at_least[count] = at_least[count] | (at_least[count - 1] & member);
    return at_least[3];
}

/// One query for each cell: a single one for all does not finish.
bool equals_flood_fill(const BitBoard& board, const Bits& relics) {
    for (int cell = 0; cell < kCells; ++cell)
        if (!always(relics[cell].term == floods_three(board, cell).term)) return false;
    return true;
}

bool word_rule_holds(WordTerm (*rule)(const Planes<WordTerm>&)) {
    const Planes<WordTerm> planes{unknown_word("low"), unknown_word("middle"),
                                  unknown_word("high")};
    const WordTerm relics = rule(planes);
    BitBoard board;
    Bits cells;
    for (int cell = 0; cell < kCells; ++cell) {
        cells[cell] = BitTerm(relics.bit(cell));
        for (int plane = 0; plane < kPlanes; ++plane)
            board[cell][plane] = BitTerm(planes[plane].bit(cell));
    }
    return always(z3::lshr(relics.term, kCells) == 0) && equals_flood_fill(board, cells);
}

TEST(Proof, TheRelicRuleEqualsAFloodFill) {
    EXPECT_TRUE(word_rule_holds(
        [](const Planes<WordTerm>& board) { return portable::relic_cells(board); }));
}

TEST(Proof, TwinWhoseColumnsWrapRound) {
    EXPECT_FALSE(word_rule_holds([](const Planes<WordTerm>& board) {
        const portable::Links<WordTerm> links{portable::links_towards<kUp>(board, kAllCells >> 1),
                                              portable::equal_neighbours(board).right};
        return portable::relic_cells(links);
    }));
}

bool table_move_holds(const RotationTable& table, int rank) {
    const int slot = slot_of_rank(rank);
    const z3::expr plane = prover().bv_const("plane", 32);
    z3::expr_vector parts(prover());
    parts.push_back(plane & prover().bv_val(kAllCells, 32));
    for (int column = 0; column < kSide; ++column) {
        const z3::expr pattern = plane.extract(kRight * column + kSide - 1, kRight * column);
        for (int value = 0; value < kColumnPatterns; ++value)
            parts.push_back(parts.back() ^ z3::ite(pattern == prover().bv_val(value, kSide),
                                                   prover().bv_val(table[column][value][slot], 32),
                                                   prover().bv_val(0, 32)));
    }
    const WordTerm moved(parts.back());
    Bits got;
    Bits expected;
    for (int cell = 0; cell < kCells; ++cell) {
        got[cell] = BitTerm(moved.bit(cell));
        expected[cell] = BitTerm(WordTerm(plane).bit(naive_sources(rank)[cell]));
    }
    return always(all_equal(got, expected) && z3::lshr(moved.term, kCells) == 0);
}

TEST(Proof, EachMoveInTheTableIsTheNaivePermutation) {
    for (int rank = 0; rank < kMoves; ++rank)
        EXPECT_TRUE(table_move_holds(kRotations, rank)) << rank;
}

TEST(Proof, TwinWithOneBitOfTheTableFlipped) {
    RotationTable table = kRotations;
    table[3][21][slot_of_rank(13)] ^= 1U << 17;
    EXPECT_FALSE(table_move_holds(table, 13));
}

bool ranks_follow_tie_order(Move (*move_of)(int)) {
    for (int rank = 0; rank < kMoves; ++rank)
        if (move_of(rank) != moves_in_tie_order()[rank]) return false;
    return true;
}

TEST(Proof, RanksAreInTheOrderOfTheTieBreak) { EXPECT_TRUE(ranks_follow_tie_order(move_of_rank)); }

TEST(Proof, TwinThatRanksRowsBeforeColumns) {
    EXPECT_FALSE(ranks_follow_tie_order([](int rank) {
        const Move move = move_of_rank(rank);
        return Move::of(move.quarter_turns, move.column, move.row);
    }));
}

bool addresses_rows(auto rows_of) {
    for (Cells plane = 0; plane <= kAllCells; ++plane) {
        const auto rows = rows_of(plane);
        for (int column = 0; column < kSide; ++column)
            if (rows[column] != kRotations[column][(plane >> kSide * column) % 32].data())
                return false;
    }
    return true;
}

TEST(Proof, EachColumnAddressesItsRowOfTheTable) { EXPECT_TRUE(addresses_rows(rotation_rows)); }

TEST(Proof, TwinThatLosesTheLastCell) {
    EXPECT_FALSE(addresses_rows([](Cells plane) { return rotation_rows(plane & kAllCells >> 1); }));
}

TEST(Proof, ScalarMakesEveryMove) {
    EXPECT_TRUE(makes_every_move([](const Bitboard& board) { return after_every_move(board); }));
}

TEST(Proof, TwinOfScalarThatSwapsTwoPlanes) {
    EXPECT_FALSE(makes_every_move(
        [](const Bitboard& board) { return after_every_move({board[0], board[2], board[1]}); }));
}

TEST(Proof, ScalarChoosesTheBestMove) {
    EXPECT_TRUE(chooses_best_move([](const PerMove<Cells>& holes) {
        return largest_key([&](int slot) { return holes[slot]; });
    }));
}

TEST(Proof, TwinOfScalarThatTakes25For24) {
    EXPECT_FALSE(chooses_best_move([](const PerMove<Cells>& holes) {
        return largest_key([&](int slot) { return holes[slot] & kAllCells >> 1; });
    }));
}

/// Gives the lowest of `bits` to the lowest hole, and so on.
Cells plain_deposit(Cells bits, Cells holes) {
    Cells filled = 0;
    for (; holes != 0; holes &= holes - 1, bits >>= 1) filled |= (bits & 1U) * (holes & -holes);
    return filled;
}

bool is_plain(const ShortDeposits& table) {
    for (Cells holes = 0; holes < ShortDeposits::kPatterns; ++holes)
        for (Cells bits = 0; bits < ShortDeposits::kPatterns; ++bits)
            if (table.filled[holes][bits] != plain_deposit(bits, holes)) return false;
    return true;
}

TEST(Proof, TheRefillTableOnlyCopiesBits) { EXPECT_TRUE(is_plain(TableDeposit::kTable)); }

TEST(Proof, TwinWithOneWrongRefill) {
    ShortDeposits table = TableDeposit::kTable;
    table.filled[0b10110][0b00101] ^= 0b100;
    EXPECT_FALSE(is_plain(table));
}

/// On every set of holes. A deposit only copies bits, so piece n is given the number n + 1, spelt
/// out over five planes: a piece in a wrong hole shows, and so does one outside the holes. The
/// sixth plane shows that the holes are cleared, and no other cell.
template <class Deposit>
bool refills_in_order() {
    constexpr int kDigits = 5;
    std::array<Cells, kDigits> wall{};
    for (int piece = 0; piece < 32; ++piece)
        for (int digit = 0; digit < kDigits; ++digit)
            wall[digit] |= Cells{(std::min(piece + 1, 31) >> digit & 1U)} << piece;

    // A set's last hole takes the last piece, so the expected planes grow a hole at a time.
    const auto holds_from = [&](auto& self, Cells holes, int taken,
                                const std::array<Cells, kDigits>& filled) -> bool {
        if (Deposit::count(holes) != taken ||
            refilled<Deposit>({}, holes, {wall[0], wall[1], wall[2]}) !=
                Bitboard{filled[0], filled[1], filled[2]} ||
            refilled<Deposit>({holes, holes, kAllCells}, holes, {wall[3], wall[4], 0}) !=
                Bitboard{filled[3], filled[4], kAllCells ^ holes})
            return false;
        for (int cell = static_cast<int>(std::bit_width(holes)); cell < kCells; ++cell) {
            std::array<Cells, kDigits> more = filled;
            for (int digit = 0; digit < kDigits; ++digit)
                more[digit] |= (wall[digit] >> taken & 1U) << cell;
            if (!self(self, holes | only(cell), taken + 1, more)) return false;
        }
        return true;
    };
    return holds_from(holds_from, 0, 0, {});
}

TEST(Proof, TheTableRefillsInTheRulesOrder) { EXPECT_TRUE(refills_in_order<TableDeposit>()); }

TEST(Proof, PdepRefillsInTheRulesOrder) {
    if (std::ranges::none_of(runnable_instruction_sets(), &InstructionSet::pdep))
        GTEST_SKIP() << "no pdep here";
    EXPECT_TRUE(refills_in_order<PdepDeposit>());
}

TEST(Proof, ShiftsRefillInTheRulesOrder) {
    // At the top of the word, as batch has its holes.
    static constexpr int kMargin = kBytePieces - 1;
    struct ByShifts : TableDeposit {
        static Planes<Cells> deposit(Planes<Cells> pieces, Cells holes) {
            pieces = portable::deposit_by_shifts(pieces, holes << kMargin);
            for (Cells& bits : pieces) bits >>= kMargin;
            return pieces;
        }
    };
    EXPECT_TRUE(refills_in_order<ByShifts>());
}

TEST(Proof, TwinThatHasOnly24PiecesToGive) {
    struct ShortOfOne : TableDeposit {
        static Planes<Cells> deposit(Planes<Cells> pieces, Cells holes) {
            for (Cells& bits : pieces) bits &= kAllCells >> 1;
            return TableDeposit::deposit(pieces, holes);
        }
    };
    EXPECT_FALSE(refills_in_order<ShortOfOne>());
}

}  // namespace
}  // namespace ruins::props
