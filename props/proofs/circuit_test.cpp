// Lemmas about the batch engine's move circuit, from a board to the board after its best move.
#include <gtest/gtest.h>

#include <ranges>

#include "props/proofs/rules.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/circuit/moves-inl.hpp"

namespace ruins::props {
namespace {

using Links = portable::EqualPairs<BitTerm>;
using Score = portable::SlicedScore<BitTerm>;
using Scores = portable::MoveScores<BitTerm>;
using Chosen = portable::ChosenMoves<BitTerm>;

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

bool sliced_rule_holds(int rank, const EdgeWires& wires) {
    const BitBoard board = unknown_board();
    portable::EqualPairs<BitTerm> equal;
    portable::compare_pairs(board, equal);
    return always(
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

Links unknown_links() { return unknown_bits<kWiring.pair_count>("pair"); }

/// Terms whose sum is the quiet circuit's score less the relic rule's.
using Balance = std::vector<z3::expr>;

z3::expr points(int value) { return prover().bv_val(value, 8); }

Balance balance_of(const Links& links, int rank, int couple_points) {
    Balance balance;
    const auto add = [&](const auto& bits, int worth) {
        for (const BitTerm& bit : bits)
            balance.push_back(z3::ite(bit.term, points(worth), points(0)));
    };
    const auto vanishing =
        portable::vanishing_after(links, portable::coupled_cells(links, rank % kSquares), rank);
    add(vanishing.singles, 1);
    add(vanishing.couples, couple_points);
    add(portable::sliced_relic_cells(links, kWiring.moves[rank]), -1);
    return balance;
}

bool sums_are_equal(const Balance& a, const Balance& b, const z3::expr& excused) {
    z3::expr difference = points(0);
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (z3::eq(a[i], b[i])) continue;
        const z3::expr sum = difference + a[i] - b[i];
        difference = sum;  // Copied, as in WordTerm.
    }
    return always(excused || difference == 0);
}

/// For any pattern of links, whether or not pieces could make it, unless it is `excused`. Z3 cannot
/// compare two long sums. So the seams are closed, and then opened one at a time: the sums must
/// start equal, and the few terms that one seam changes must change them alike.
bool balances(int rank, BitTerm (*excused)(const Links&), int couple_points = 2) {
    Links links = unknown_links();
    const z3::expr excuse = excused(links).term;
    const Links open = links;
    const auto& seams = kBorders[rank].seams;
    for (int i = 0; i < seams.size; ++i) links[seams.items[i].pair] = BitTerm(0U);

    Balance before = balance_of(links, rank, couple_points);
    if (!sums_are_equal(before, Balance(before.size(), points(0)), excuse)) return false;
    for (int i = 0; i < seams.size; ++i) {
        links[seams.items[i].pair] = open[seams.items[i].pair];
        Balance after = balance_of(links, rank, couple_points);
        if (!sums_are_equal(after, before, excuse)) return false;
        before.swap(after);
    }
    return true;
}

TEST(Proof, TheQuietCircuitCountsTheRelicsOfEveryQuietBoard) {
    for (int rank = 0; rank < kMoves; ++rank)
        EXPECT_TRUE(balances(rank, portable::with_relic)) << rank;
}

TEST(Proof, TwinThatGivesACoupleOnePoint) { EXPECT_FALSE(balances(13, portable::with_relic, 1)); }

TEST(Proof, TwinThatTakesEveryBoardForQuiet) {
    EXPECT_FALSE(balances(13, [](const Links&) { return BitTerm(0U); }));
}

/// Whether `add` sums its bits, each worth as `worths` says, modulo 32, for all their values. The
/// first five bits vary along a slice of 32 cases, and the others are counted through.
bool adds_up(const std::vector<int>& worths, auto add) {
    constexpr int kWithin = 5;
    std::array<Cells, 32> bits{0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};
    std::array<portable::SlicedScore<Cells>, 32> expected{};  // For each sum of the other bits.
    for (int others = 0; others < 32; ++others) {
        for (int place = 0; place < 32; ++place) {
            int sum = others;
            for (int i = 0; i < kWithin; ++i) sum += holds(bits[i], place) ? worths[i] : 0;
            for (const int digit : Members{sum % 32U}) expected[others][digit] |= only(place);
        }
    }
    // In Gray's order, which changes one bit at each step.
    for (unsigned step = 1, others = 0;; ++step) {
        if (add(bits) != expected[others % 32]) return false;
        const std::size_t flipped = kWithin + std::countr_zero(step);
        if (flipped == worths.size()) return true;
        bits[flipped] = ~bits[flipped];
        others += bits[flipped] != 0 ? worths[flipped] : -worths[flipped];
    }
}

template <std::size_t kCount>
bool counts_cells() {
    return adds_up(std::vector(kCells, 1), [](const auto& bits) {
        std::array<Cells, kCount> cells;
        std::copy_n(bits.begin(), kCount, cells.begin());
        portable::SlicedScore<Cells> score;
        portable::count_bits(cells, score);
        return score;
    });
}

TEST(Proof, TheGeneralAdderCountsEverySetOfCells) { EXPECT_TRUE(counts_cells<kCells>()); }

TEST(Proof, TwinThatCounts24Cells) { EXPECT_FALSE(counts_cells<kCells - 1>()); }

/// How many of `bits` come before the constant zeros at their end.
int bits_in_use(std::span<const BitTerm> bits) {
    while (!bits.empty() && bits.back().term.is_false()) bits = bits.first(bits.size() - 1);
    return static_cast<int>(bits.size());
}

/// Whether the adder for `adder_rank` sums all values of the singles and couples of `rank`.
bool quiet_adder_holds(int rank, int adder_rank) {
    const Links links = unknown_links();
    const auto terms =
        portable::vanishing_after(links, portable::coupled_cells(links, rank % kSquares), rank);
    const int singles = bits_in_use(terms.singles);
    const int couples = bits_in_use(terms.couples);
    std::vector<int> worths(singles, 1);
    worths.resize(singles + couples, 2);
    portable::Vanishing<Cells> vanishing{};
    return adds_up(worths, [&](const auto& bits) {
        std::copy_n(bits.begin(), singles, vanishing.singles.begin());
        std::copy_n(bits.begin() + singles, couples, vanishing.couples.begin());
        portable::SlicedScore<Cells> score;
        portable::add_up(vanishing, adder_rank, score);
        return score;
    });
}

TEST(Proof, EachQuietAdderSumsItsSinglesAndCouples) {
    for (int rank = 0; rank < kMoves; ++rank) EXPECT_TRUE(quiet_adder_holds(rank, rank)) << rank;
}

TEST(Proof, TwinWithTheAdderOfACornerInTheCentre) { EXPECT_FALSE(quiet_adder_holds(4, 0)); }

z3::expr value_of(const Score& score) {
    z3::expr_vector digits(prover());
    for (const BitTerm& digit : score | std::views::reverse)
        digits.push_back(z3::ite(digit.term, prover().bv_val(1, 1), prover().bv_val(0, 1)));
    return z3::concat(digits);
}

/// A move is chosen just if it beats each earlier move, and no later one beats it.
bool chooses_first_largest(Chosen (*choose)(const Scores&)) {
    Scores scores;
    for (int rank = 0; rank < kMoves; ++rank)
        scores[rank] = unknown_bits<portable::kScoreDigits>("score" + std::to_string(rank));
    const Chosen chosen = choose(scores);
    for (int rank = 0; rank < kMoves; ++rank) {
        z3::expr_vector wins(prover());
        for (int other = 0; other < kMoves; ++other)
            wins.push_back(other < rank ? z3::ugt(value_of(scores[rank]), value_of(scores[other]))
                                        : z3::uge(value_of(scores[rank]), value_of(scores[other])));
        if (!always(chosen[rank].term == z3::mk_and(wins))) return false;
    }
    return true;
}

TEST(Proof, TheCircuitChoosesTheFirstOfTheLargestScores) {
    EXPECT_TRUE(chooses_first_largest(portable::best_moves));
}

TEST(Proof, TwinThatChoosesTheLast) {
    EXPECT_FALSE(chooses_first_largest([](const Scores& scores) {
        Scores reversed;
        std::ranges::reverse_copy(scores, reversed.begin());
        Chosen chosen = portable::best_moves(reversed);
        std::ranges::reverse(chosen);
        return chosen;
    }));
}

bool sliced_move_holds(int chosen_rank, int rank) {
    const BitBoard board = unknown_board();
    std::array<BitTerm, kMoves> chosen;
    chosen[chosen_rank] = BitTerm(1U);
    for (int plane = 0; plane < kPlanes; ++plane) {
        Bits expected;
        for (int cell = 0; cell < kCells; ++cell)
            expected[cell] = board[naive_sources(rank)[cell]][plane];
        if (!always(all_equal(portable::moved_plane(board, plane, portable::split_moves(chosen)),
                              expected)))
            return false;
    }
    return true;
}

TEST(Proof, EachSlicedMoveIsTheNaivePermutation) {
    for (int rank = 0; rank < kMoves; ++rank) EXPECT_TRUE(sliced_move_holds(rank, rank)) << rank;
}

TEST(Proof, TwinThatTurnsTheOtherWay) { EXPECT_FALSE(sliced_move_holds(18, 0)); }

/// The parts that the lemmas above are about, put together.
Chosen choice_by_parts(const Links& links, bool quiet) {
    Scores scores;
    for (int rank = 0; rank < kMoves; ++rank) {
        if (quiet) {
            const Bits coupled = portable::coupled_cells(links, rank % kSquares);
            portable::add_up(portable::vanishing_after(links, coupled, rank), rank, scores[rank]);
        } else {
            portable::count_bits(portable::sliced_relic_cells(links, kWiring.moves[rank]),
                                 scores[rank]);
        }
    }
    return portable::best_moves(scores);
}

/// Whether the whole circuit asks if any game is with_relic, and, told `none_is`, builds the very
/// terms that its parts build.
bool is_made_of_its_parts(bool none_is, bool quiet) {
    const auto same = [](const auto& a, const auto& b) {
        return std::ranges::equal(a, b,
                                  [](const auto& x, const auto& y) { return identical(x, y); });
    };
    const BitBoard board = unknown_board();
    BitTerm asked;
    Planes<Bits> moved;
    const Chosen chosen = portable::make_best_moves(
        board,
        [&](const BitTerm& games) {
            asked = games;
            return none_is;
        },
        [&](int plane, const Bits& cells) { moved[plane] = cells; });

    Links links;
    portable::compare_pairs(board, links);
    for (int plane = 0; plane < kPlanes; ++plane)
        if (!same(moved[plane], portable::moved_plane(board, plane, portable::split_moves(chosen))))
            return false;
    return identical(asked, portable::with_relic(links)) &&
           same(chosen, choice_by_parts(links, quiet));
}

TEST(Proof, TheWholeCircuitIsItsPartsAndIsQuietOnlyForQuietBoards) {
    EXPECT_TRUE(is_made_of_its_parts(true, true));
    EXPECT_TRUE(is_made_of_its_parts(false, false));
}

TEST(Proof, TwinThatIsQuietForABoardWithARelic) { EXPECT_FALSE(is_made_of_its_parts(false, true)); }

}  // namespace
}  // namespace ruins::props
