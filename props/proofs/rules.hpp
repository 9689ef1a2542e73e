// Plain statements of the rules, which the lemmas hold the solver to. Each lemma is a function of
// what it is about, so that its twin can hand the same query something with a planted bug.
#pragma once

#include <cstdlib>
#include <functional>

#include "props/proofs/terms.hpp"
#include "reference/dfs_board.hpp"
#include "solver/engines/best_move.hpp"

namespace ruins::props {

using namespace detail;

using Bits = std::array<BitTerm, kCells>;
using BitBoard = std::array<Planes<BitTerm>, kCells>;
using Permutation = std::array<int, kCells>;

inline BitBoard unknown_board() {
    BitBoard board;
    for (int cell = 0; cell < kCells; ++cell)
        board[cell] = unknown_bits<kPlanes>("piece" + std::to_string(cell));
    return board;
}

template <std::size_t kCount>
z3::expr all_equal(const std::array<BitTerm, kCount>& a, const std::array<BitTerm, kCount>& b) {
    z3::expr_vector equal(prover());
    for (std::size_t i = 0; i < kCount; ++i) equal.push_back(a[i].term == b[i].term);
    return z3::mk_and(equal);
}

/// The 27 moves from the one that wins every tie: smaller angle, then column, then row.
inline std::vector<Move> moves_in_tie_order() {
    std::vector<Move> moves;
    for (int angle = 1; angle <= 3; ++angle)
        for (int column = 1; column <= 3; ++column)
            for (int row = 1; row <= 3; ++row) moves.push_back(Move::of(angle, row, column));
    return moves;
}

/// For each cell, where its piece comes from when the naive player makes the move of `rank`.
inline Permutation naive_sources(int rank) {
    Board numbered{};
    for (int i = 0; i < kCells; ++i)
        numbered[i / kSide][i % kSide] = cell_index(i / kSide, i % kSide);
    const Board moved = reference::rotated(numbered, moves_in_tie_order()[rank]);
    Permutation sources{};
    for (int i = 0; i < kCells; ++i)
        sources[cell_index(i / kSide, i % kSide)] = moved[i / kSide][i % kSide];
    return sources;
}

using MovedBoards = Planes<PerMove<Cells>>;

/// Whether `make_moves` makes each move on every board, given that it XORs each plane with table
/// rows, at most one for each column. Then it is enough to try each column's patterns alone.
inline bool makes_every_move(const std::function<MovedBoards(const Bitboard&)>& make_moves) {
    for (int rank = 0; rank < kMoves; ++rank) {
        const Permutation sources = naive_sources(rank);
        for (int i = 0; i < kPlanes * kSide * kColumnPatterns; ++i) {
            Bitboard board{};
            board[i % kPlanes] = i / kPlanes / kSide << kSide * (i / kPlanes % kSide);
            const MovedBoards moved = make_moves(board);
            for (int plane = 0; plane < kPlanes; ++plane) {
                Cells expected = 0;
                for (int cell = 0; cell < kCells; ++cell)
                    expected |= (board[plane] >> sources[cell] & 1U) << cell;
                if (moved[plane][slot_of_rank(rank)] != expected) return false;
            }
        }
    }
    return true;
}

/// Whether `choose` gives the key of the rules' move, whatever cells each move makes vanish, given
/// that it takes the largest of one key for each move. Then it is enough to try each two moves with
/// each two scores. In a spare slot, every cell vanishes.
inline bool chooses_best_move(const std::function<int(const PerMove<Cells>&)>& choose) {
    for (int early = 0; early < kMoves; ++early) {
        for (int late = early + 1; late < kMoves; ++late) {
            for (int scores = 0; scores < (kCells + 1) * (kCells + 1); ++scores) {
                const auto [early_score, late_score] = std::div(scores, kCells + 1);
                PerMove<Cells> holes{};
                std::fill(holes.begin() + kMoves, holes.end(), kAllCells);
                holes[slot_of_rank(early)] = kAllCells >> (kCells - early_score);
                holes[slot_of_rank(late)] = kAllCells >> (kCells - late_score);
                const int first_best = early_score > 0 ? early : 0;
                const int best = late_score > early_score ? late : first_best;
                const int key = choose(holes);
                if (rank_of_key(key) != best || slot_of_key(key) != slot_of_rank(best))
                    return false;
            }
        }
    }
    return true;
}

}  // namespace ruins::props
