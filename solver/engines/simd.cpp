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
    const int key = largest_of(try_moves(board, trials));
    const int slot = slot_of_key(key);
    const auto& boards = trials.boards;
    return {
        rank_of_key(key), {boards[0][slot], boards[1][slot], boards[2][slot]}, trials.holes[slot]};
}

Choice choose_in_lanes(const Bitboard& board) {
    static constexpr auto kRankBits = [] {
        PerMove<Cells> bits{};
        for (int rank = 0; rank < kMoves; ++rank) bits[slot_of_rank(rank)] = only(rank);
        return bits;
    }();
    Trials trials;
    const PerVector<Keys> keys = try_moves(board, trials);
    const int score = largest_of(keys) >> kScoreShift;
    Vector best = hn::Zero(kTag);
    for (int i = 0; i < kVectors; ++i) {
        const Mask is_best = hn::RebindMask(kTag, keys[i] > hn::Set(kKeyTag, score << kScoreShift));
        best |= hn::IfThenElseZero(is_best, hn::Load(kTag, &kRankBits[i * kLanes]));
    }
    return {score, hn::GetLane(hn::SumOfLanes(kTag, best))};
}

BestMove move_in_lanes(const Bitboard& board) { return find_best_move(board); }

PerMove<int> keys_in_lanes(const Bitboard& board) {
    Trials trials;
    const PerVector<Keys> keys = try_moves(board, trials);
    PerMove<int> all{};
    for (int i = 0; i < kVectors; ++i) hn::Store(keys[i], kKeyTag, &all[i * kLanes]);
    return all;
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
HWY_EXPORT(keys_in_lanes);    // NOLINT(modernize-avoid-c-arrays)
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

PerMove<int> keys_of_moves(const Bitboard& board, const InstructionSet& set) {
    return compiled_for(set, HWY_DISPATCH_TABLE(keys_in_lanes))(board);
}

}  // namespace ruins::detail
#endif
