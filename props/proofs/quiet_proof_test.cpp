// The proof that on a quiet board, the quiet circuit counts what the relic rule finds.
//
// Z3 cannot compare two long sums. So the seams are closed, and then opened one at a time: the sums
// must start equal, and the few terms that one seam changes must change them alike.
#include <gtest/gtest.h>

#include "props/proofs/terms.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/circuit/quiet-inl.hpp"

namespace ruins::props {
namespace {

using namespace detail;
using Links = portable::EqualPairs<BitTerm>;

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
        difference = sum;  // Copied, as in BitTerm.
    }
    return !has_counterexample(excused || difference == 0);
}

/// For any pattern of links, whether or not pieces could make it, unless it is `excused`.
bool balances(int rank, BitTerm (*excused)(const Links&), int couple_points = 2) {
    Links links;
    for (int pair = 0; pair < kWiring.pair_count; ++pair)
        links[pair] = unknown_bit("pair" + std::to_string(pair));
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

}  // namespace
}  // namespace ruins::props
