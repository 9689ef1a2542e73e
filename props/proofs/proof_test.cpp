// Proofs, for all boards, about the templates and tables that ship. Each has a twin with a planted
// bug, for which the same query must find a counterexample.
#include <gtest/gtest.h>

#include "props/proofs/terms.hpp"
#include "reference/dfs_board.hpp"
#include "solver/bitboard/deposit.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/bitboard/rotations.hpp"
#include "solver/circuit/moves-inl.hpp"

namespace ruins::props {
namespace {

using namespace detail;
using Bits = portable::SlicedCells<BitTerm>;
using BitBoard = portable::SlicedBoard<BitTerm>;
using Permutation = std::array<int, kCells>;

const BitTerm kFalse{0U};
const BitTerm kTrue{1U};

BitBoard unknown_board() {
    BitBoard board;
    for (int cell = 0; cell < kCells; ++cell)
        for (int plane = 0; plane < kPlanes; ++plane)
            board[cell][plane] = unknown_bit("piece" + std::to_string(cell * kPlanes + plane));
    return board;
}

std::vector<int> neighbours_of(int row, int column) {
    std::vector<int> cells;
    for (const auto& [r, c] :
         {std::pair{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}})
        if (r >= 0 && r < kSide && c >= 0 && c < kSide) cells.push_back(cell_index(r, c));
    return cells;
}

BitTerm hold_equal_pieces(const BitBoard& board, int a, int b) {
    BitTerm equal = kTrue;
    for (int plane = 0; plane < kPlanes; ++plane)
        equal = AndNot(board[std::min(a, b)][plane] ^ board[std::max(a, b)][plane], equal);
    return equal;
}

/// The statement's rule: flood the equal pieces from `start`, and see whether they are three.
BitTerm floods_three(const BitBoard& board, int start) {
    Bits reached;
    reached[start] = kTrue;
    for (int round = 1; round < kCells; ++round) {
        const Bits before = reached;
        for (int i = 0; i < kCells; ++i) {
            const int cell = cell_index(i / kSide, i % kSide);
            for (const int next : neighbours_of(i / kSide, i % kSide))
                reached[cell] =
                    reached[cell] | (before[next] & hold_equal_pieces(board, cell, next));
        }
    }
    std::array<BitTerm, 4> at_least{kTrue, kFalse, kFalse, kFalse};
    for (const BitTerm& member : reached)
        for (int count = 3; count > 0; --count)
            at_least[count] = at_least[count] | (at_least[count - 1] & member);
    return at_least[3];
}

/// One query for each cell: a single one for all does not finish.
bool equals_flood_fill(const BitBoard& board, const Bits& relics) {
    for (int cell = 0; cell < kCells; ++cell)
        if (has_counterexample(relics[cell].term == floods_three(board, cell).term)) return false;
    return true;
}

bool word_rule_holds(WordTerm (*rule)(const Planes<WordTerm>&)) {
    const auto word = [](const char* name) { return WordTerm(prover().bv_const(name, 32)); };
    const Planes<WordTerm> planes{word("low"), word("middle"), word("high")};
    const WordTerm relics = rule(planes);
    BitBoard board;
    Bits cells;
    for (int cell = 0; cell < kCells; ++cell) {
        cells[cell] = BitTerm(relics.bit(cell));
        for (int plane = 0; plane < kPlanes; ++plane)
            board[cell][plane] = BitTerm(planes[plane].bit(cell));
    }
    return !has_counterexample(z3::lshr(relics.term, kCells) == 0) &&
           equals_flood_fill(board, cells);
}

TEST(Proof, TheRelicRuleEqualsAFloodFill) {
    EXPECT_TRUE(word_rule_holds(
        [](const Planes<WordTerm>& board) { return portable::relic_cells(board); }));
}

TEST(Proof, TwinWhoseColumnsWrapRound) {
    EXPECT_FALSE(word_rule_holds([](const Planes<WordTerm>& board) {
        const portable::Links<WordTerm> links{portable::links_towards<kUp>(board, kAllCells >> 1),
                                              portable::equal_neighbours(board).right};
        return portable::spread(portable::linked_twice(links), links);
    }));
}

/// For each cell, where its piece comes from when the naive player makes the move of `rank`.
Permutation naive_sources(int rank) {
    Board numbered{};
    for (int i = 0; i < kCells; ++i)
        numbered[i / kSide][i % kSide] = cell_index(i / kSide, i % kSide);
    const Board moved =
        reference::rotated(numbered, Move::of(1 + rank / 9, 1 + rank % 3, 1 + rank % 9 / 3));
    Permutation sources{};
    for (int i = 0; i < kCells; ++i)
        sources[cell_index(i / kSide, i % kSide)] = moved[i / kSide][i % kSide];
    return sources;
}

/// The relics that the word rule, proved above, finds after the naive move of `rank`.
Bits relics_after_move(const BitBoard& board, int rank) {
    Planes<WordTerm> planes{WordTerm(0U), WordTerm(0U), WordTerm(0U)};
    for (int plane = 0; plane < kPlanes; ++plane) {
        z3::expr_vector bits(prover());
        bits.push_back(prover().bv_val(0, 32 - kCells));
        for (int cell = kCells - 1; cell >= 0; --cell)
            bits.push_back(z3::ite(board[naive_sources(rank)[cell]][plane].term,
                                   prover().bv_val(1, 1), prover().bv_val(0, 1)));
        planes[plane] = WordTerm(z3::concat(bits));
    }
    const WordTerm relics = portable::relic_cells(planes);
    Bits cells;
    for (int cell = 0; cell < kCells; ++cell) cells[cell] = BitTerm(relics.bit(cell));
    return cells;
}

template <std::size_t kCount>
z3::expr all_equal(const std::array<BitTerm, kCount>& a, const std::array<BitTerm, kCount>& b) {
    z3::expr_vector equal(prover());
    for (std::size_t i = 0; i < kCount; ++i) equal.push_back(a[i].term == b[i].term);
    return z3::mk_and(equal);
}

bool sliced_rule_holds(int rank, const EdgeWires& wires) {
    const BitBoard board = unknown_board();
    portable::EqualPairs<BitTerm> equal;
    portable::compare_pairs(board, equal);
    return !has_counterexample(
        all_equal(portable::sliced_relic_cells(equal, wires), relics_after_move(board, rank)));
}

TEST(Proof, TheSlicedRuleFindsTheSameRelicsAfterEachMove) {
    for (int rank = 0; rank < kMoves; ++rank)
        EXPECT_TRUE(sliced_rule_holds(rank, kWiring.moves[rank])) << rank;
}

TEST(Proof, TwinWithOneWireAstray) {
    EdgeWires wires = kWiring.moves[26];
    wires.back() = wires.front();
    EXPECT_FALSE(sliced_rule_holds(26, wires));
}

bool table_move_holds(const RotationTable& table, int rank) {
    const z3::expr plane = prover().bv_const("plane", 32);
    z3::expr_vector parts(prover());
    parts.push_back(prover().bv_val(0, 32));
    for (int column = 0; column < kSide; ++column) {
        const z3::expr pattern = plane.extract(kRight * column + kSide - 1, kRight * column);
        for (int value = 0; value < kColumnPatterns; ++value)
            parts.push_back(parts.back() | z3::ite(pattern == prover().bv_val(value, kSide),
                                                   prover().bv_val(table[column][value][rank], 32),
                                                   prover().bv_val(0, 32)));
    }
    const WordTerm moved(parts.back());
    Bits got;
    Bits expected;
    for (int cell = 0; cell < kCells; ++cell) {
        got[cell] = BitTerm(moved.bit(cell));
        expected[cell] = BitTerm(WordTerm(plane).bit(naive_sources(rank)[cell]));
    }
    return !has_counterexample(all_equal(got, expected) && z3::lshr(moved.term, kCells) == 0);
}

TEST(Proof, EachMoveInTheTableIsTheNaivePermutation) {
    for (int rank = 0; rank < kMoves; ++rank)
        EXPECT_TRUE(table_move_holds(kRotations, rank)) << rank;
}

TEST(Proof, TwinWithOneBitOfTheTableFlipped) {
    RotationTable table = kRotations;
    table[3][21][13] ^= 1U << 17;
    EXPECT_FALSE(table_move_holds(table, 13));
}

bool sliced_move_holds(int chosen_rank, int rank) {
    const BitBoard board = unknown_board();
    std::array<BitTerm, kMoves> chosen;
    chosen[chosen_rank] = kTrue;
    for (int plane = 0; plane < kPlanes; ++plane) {
        Bits expected;
        for (int cell = 0; cell < kCells; ++cell)
            expected[cell] = board[naive_sources(rank)[cell]][plane];
        if (has_counterexample(all_equal(
                portable::moved_plane(board, plane, portable::split_moves(chosen)), expected)))
            return false;
    }
    return true;
}

TEST(Proof, EachSlicedMoveIsTheNaivePermutation) {
    for (int rank = 0; rank < kMoves; ++rank) EXPECT_TRUE(sliced_move_holds(rank, rank)) << rank;
}

TEST(Proof, TwinThatTurnsTheOtherWay) { EXPECT_FALSE(sliced_move_holds(18, 0)); }

/// On every set of holes. Piece n is given the number n + 1, spelt out over five deposits, so a
/// piece in a wrong hole shows, and so does a bit outside the holes.
bool refill_holds(Cells (*deposit)(Cells bits, Cells holes), int (*count)(Cells)) {
    constexpr int kDigits = 5;
    std::array<Cells, kDigits> walls{};
    for (int piece = 0; piece < 32; ++piece)
        for (int digit = 0; digit < kDigits; ++digit)
            walls[digit] |= Cells{(std::min(piece + 1, 31) >> digit & 1U)} << piece;
    for (Cells holes = 0; holes <= kAllCells; ++holes) {
        std::array<Cells, kDigits> expected{};
        int taken = 0;
        for (Cells left = holes; left != 0; left &= left - 1, ++taken)
            for (int digit = 0; digit < kDigits; ++digit)
                expected[digit] |= (walls[digit] >> taken & 1U) * (left & -left);
        if (count(holes) != taken) return false;
        for (int digit = 0; digit < kDigits; ++digit)
            if (deposit(walls[digit], holes) != expected[digit]) return false;
    }
    return true;
}

TEST(Proof, TheTableRefillEqualsAPlainLoop) {
    EXPECT_TRUE(refill_holds(TableDeposit::deposit, TableDeposit::count));
}

TEST(Proof, ThePdepRefillEqualsAPlainLoop) {
    if (std::ranges::none_of(runnable_instruction_sets(), &InstructionSet::pdep))
        GTEST_SKIP() << "no pdep here";
    EXPECT_TRUE(refill_holds(PdepDeposit::deposit, PdepDeposit::count));
}

TEST(Proof, TwinThatHasOnly24PiecesToGive) {
    const auto short_of_one = [](Cells bits, Cells holes) {
        return TableDeposit::deposit(bits & (kAllCells >> 1), holes);
    };
    EXPECT_FALSE(refill_holds(short_of_one, TableDeposit::count));
}

}  // namespace
}  // namespace ruins::props
