#include "solver/engines/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/simd.cpp"
#include <hwy/foreach_target.h>

#include "solver/engines/interleaved-inl.hpp"
#include "solver/engines/trials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE BestMove find_best_move(const Bitboard& board) {
    Trials trials;
    const int rank = rank_of_key(try_moves(board, trials));
    const auto& boards = trials.boards;
    return {rank, {boards[0][rank], boards[1][rank], boards[2][rank]}, trials.holes[rank]};
}

Choice choose_in_lanes(const Bitboard& board) {
    Trials trials;
    const int score = try_moves(board, trials) >> kScoreShift;
    std::uint64_t best = 0;
    for (int first = 0; first < kMoves; first += kLanes) {
        const Vector scores = hn::ShiftRight<kScoreShift>(hn::Load(kTag, &trials.keys[first]));
        best |= bits_of(scores == hn::Set(kTag, score)) << first;
    }
    return {score, static_cast<std::uint32_t>(best)};
}

BestMove move_in_lanes(const Bitboard& board) { return find_best_move(board); }

std::optional<int> search_in_lanes(const Bitboard& board, std::uint32_t ranks, int score) {
    for (LaneSet left = ranks; left != 0;) {
        const int first = std::min(std::countr_zero(left), kMoveSlots - kLanes);
        Planes<Vector> moved;
        for (int plane = 0; plane < kPlanes; ++plane)
            moved[plane] = after_moves(rotation_rows(board[plane]), first);
        const LaneSet found =
            bits_of(counts(relic_cells(moved)) == hn::Set(kTag, score)) << first & left;
        if (found != 0) return std::countr_zero(found);
        left &= ~LaneSet{0} << (first + kLanes);
    }
    return std::nullopt;
}

MoveScoreList score_in_lanes(const Bitboard& board) {
    Trials trials;
    try_moves(board, trials);
    MoveScoreList scores;
    for (int rank = 0; rank < kMoves; ++rank) scores[rank] = trials.keys[rank] >> kScoreShift;
    return scores;
}

void play_in_lanes(const Packed& packed, const Results& results, bool pdep) {
    if (pdep)
        play_interleaved<find_best_move, PdepWherePossible<HWY_TARGET>>(packed, results);
    else
        play_interleaved<find_best_move, TableDeposit>(packed, results);
}

}  // namespace
}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruins::detail {

HWY_EXPORT(play_in_lanes);    // NOLINT(modernize-avoid-c-arrays)
HWY_EXPORT(move_in_lanes);    // NOLINT(modernize-avoid-c-arrays)
HWY_EXPORT(search_in_lanes);  // NOLINT(modernize-avoid-c-arrays)
HWY_EXPORT(score_in_lanes);   // NOLINT(modernize-avoid-c-arrays)
HWY_EXPORT(choose_in_lanes);  // NOLINT(modernize-avoid-c-arrays)

void play_simd(const Packed& packed, const Results& results, const InstructionSet& set) {
    compiled_for(set, HWY_DISPATCH_TABLE(play_in_lanes))(packed, results, set.pdep);
}

Choice choose_move(const Bitboard& board, const InstructionSet& set) {
    return compiled_for(set, HWY_DISPATCH_TABLE(choose_in_lanes))(board);
}

BestMove make_best_move(const Bitboard& board, const InstructionSet& set) {
    return compiled_for(set, HWY_DISPATCH_TABLE(move_in_lanes))(board);
}

std::optional<int> first_to_score(const Bitboard& board, std::uint32_t ranks, int score,
                                  const InstructionSet& set) {
    return compiled_for(set, HWY_DISPATCH_TABLE(search_in_lanes))(board, ranks, score);
}

MoveScoreList scores_of_moves(const Bitboard& board, const InstructionSet& set) {
    return compiled_for(set, HWY_DISPATCH_TABLE(score_in_lanes))(board);
}

}  // namespace ruins::detail
#endif
