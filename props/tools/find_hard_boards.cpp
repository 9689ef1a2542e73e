// Anneals towards hard boards, and prints one of each kind that it met on the way. The seed is
// fixed, so it always finds the same ones.
//
//     ruins-find-hard-boards > fuzz/games/hard_boards.txt
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

#include "fuzz/games/hard_boards.hpp"

namespace {

using namespace ruins;
using namespace ruins::harness;
using detail::kMoves;

/// For each symmetry, the rank that each move has in the reflection.
auto reflected_ranks(Random& random) {
    const Bitboard board = scattered({}, detail::kAllCells, random);
    std::array<std::array<int, kMoves>, kSymmetries> ranks{};
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry)
        for (int rank = 0; rank < kMoves; ++rank)
            while (detail::rotated(reflected(board, symmetry), ranks[symmetry].at(rank)) !=
                   reflected(detail::rotated(board, rank), symmetry))
                ++ranks[symmetry][rank];
    return ranks;
}

/// Two boards are of one kind if a reflection of one would serve for the other.
class Collection {
  public:
    explicit Collection(Random& random) : ranks_(reflected_ranks(random)) {}

    std::pair<int, int> kind_of(int winner, int rival) const {
        std::pair least(kMoves, kMoves);
        for (const auto& ranks : ranks_) least = std::min(least, {ranks[winner], ranks[rival]});
        return least;
    }

    /// Keeps a board for each winner, score and lead, and for each two moves and lead, the one with
    /// the highest rival.
    void offer(const Bitboard& board) {
        const auto [winner, score, rival, rival_score] = contest_on(board);
        const int lead = std::min(score - rival_score, 2);
        if (score == 0) return;
        const auto kind = kind_of(winner, rival);
        by_score_.try_emplace({kind.first, score, lead}, board);
        auto& highest = by_pair_[{kind.first, kind.second, lead}];
        if (rival_score > highest.first) highest = {rival_score, board};
    }

    std::set<Board> boards() const {
        std::set<Board> all;
        for (const auto& entry : by_score_) all.insert(detail::to_board(entry.second));
        for (const auto& entry : by_pair_) all.insert(detail::to_board(entry.second.second));
        return all;
    }

  private:
    std::array<std::array<int, kMoves>, kSymmetries> ranks_;
    std::map<std::array<int, 3>, Bitboard> by_score_;
    std::map<std::array<int, 3>, std::pair<int, Bitboard>> by_pair_;
};

/// Raises the lower of two moves' scores, with `lead` points taken off the winner's.
void anneal(Collection& found, Random& random, Bitboard board, int winner, int rival, int lead) {
    constexpr int kStages = 40;
    int height = 0;
    int highest = 0;
    for (int stage = 0; stage < kStages; ++stage) {
        const double temperature = 1.9 - 1.4 * stage / kStages;
        board = hill_climb(board, random, 2500, [&](const Bitboard& changed) {
            const auto keys = detail::keys_of_moves(changed);
            const int first = score_of_rank(keys, winner);
            const int second = score_of_rank(keys, rival);
            const int reached = first + second - std::abs(first - lead - second) / 2;
            if (reached < height &&
                random.below(1 << 20) >= (1 << 20) * std::exp((reached - height) / temperature))
                return false;
            if (reached + 2 >= highest) found.offer(changed);
            highest = std::max(highest, height = reached);
            return true;
        });
    }
}

void try_every_pair(Collection& found, Random& random) {
    for (int pair = 0; pair < kMoves * kMoves; ++pair) {
        const int winner = pair / kMoves;
        const int rival = pair % kMoves;
        if (found.kind_of(winner, rival) != std::pair(winner, rival)) continue;
        for (int again = 0; again < (winner == rival ? 12 : 2); ++again)
            anneal(found, random, quiet_board(random, 4), winner, rival,
                   winner == rival ? 0 : again);
    }
}

/// Only a few pairs of moves can both be very large. Those get a longer search, and a walk among
/// the boards nearby that stays within `slack` points.
void try_the_highest_again(Collection& found, Random& random, int slack) {
    for (const Board& board : found.boards()) {
        const Bitboard start = detail::to_bitboard(board);
        const Contest contest = contest_on(start);
        if (contest.rival_score < 20) continue;
        for (int again = 0; again < 8; ++again)
            anneal(found, random, start, contest.winner, contest.rival, again % 4);
        hill_climb(start, random, 500'000, [&](const Bitboard& near) {
            found.offer(near);
            return contest_on(near).rival_score >= contest.rival_score - slack;
        });
    }
}

}  // namespace

int main() {
    constexpr int kRounds = 12;
    Random random(1);
    Collection found(random);
    for (int round = 0; round < kRounds; ++round) try_every_pair(found, random);
    for (int round = 0; round < kRounds; ++round) try_the_highest_again(found, random, round % 4);
    for (const Board& board : found.boards()) {
        for (const auto& row : board) fmt::print("{}", fmt::join(row, ""));
        fmt::print("\n");
    }
}
