#include "solver/engines/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/simd.cpp"
#include <hwy/foreach_target.h>

#include "solver/engines/interleaved-inl.hpp"
#include "solver/engines/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {
namespace {

/// The spare slots hold an empty board, which counts as one large relic, so their keys are made
/// negative.
constexpr auto kKeyBits = [] {
    PerMove<Cells> bits{};
    for (int rank = 0; rank < kMoveSlots; ++rank)
        bits[rank] = rank < kMoves ? tie_bonus(rank) : Cells{1} << 31;
    return bits;
}();

constexpr int kVectors = (kMoves + kLanes - 1) / kLanes;

struct Trials {
    Planes<PerMove<Cells>> boards;
    PerMove<Cells> holes;
    PerMove<Cells> keys;
};

/// Makes every move, and returns the largest key.
HWY_INLINE int try_moves(const Bitboard& board, Trials& trials) {
    std::array<Planes<Vector>, kVectors> moved;
    for (int plane = 0; plane < kPlanes; ++plane) {
        const auto rows = rotation_rows(board[plane]);
        for (int i = 0; i < kVectors; ++i) {
            moved[i][plane] = hn::Zero(kTag);
            for (const Cells* row : rows) moved[i][plane] |= hn::Load(kTag, row + i * kLanes);
            hn::Store(moved[i][plane], kTag, &trials.boards[plane][i * kLanes]);
        }
    }
    const hn::RebindToSigned<Tag> signed_tag;
    auto best = hn::Zero(signed_tag);
    RUINS_UNROLL(8)
    for (int i = 0; i < kVectors; ++i) {
        const Vector holes = relic_cells(moved[i]);
        const Vector keys = hn::OrAnd(hn::Load(kTag, &kKeyBits[i * kLanes]), counts_on_top(holes),
                                      hn::Set(kTag, ~Cells{0} << kScoreShift));
        hn::Store(holes, kTag, &trials.holes[i * kLanes]);
        hn::Store(keys, kTag, &trials.keys[i * kLanes]);
        best = hn::Max(best, hn::BitCast(signed_tag, keys));
    }
    return hn::GetLane(hn::MaxOfLanes(signed_tag, best));
}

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
HWY_EXPORT(choose_in_lanes);  // NOLINT(modernize-avoid-c-arrays)

void play_simd(const Packed& packed, const Results& results, const InstructionSet& set) {
    compiled_for(set, HWY_DISPATCH_TABLE(play_in_lanes))(packed, results, set.pdep);
}

Choice choose_move(const Bitboard& board, const InstructionSet& set) {
    return compiled_for(set, HWY_DISPATCH_TABLE(choose_in_lanes))(board);
}

}  // namespace ruins::detail
#endif
