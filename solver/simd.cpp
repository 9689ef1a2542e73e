#include "solver/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/simd.cpp"
#include <hwy/foreach_target.h>

#include "solver/lanes-inl.hpp"
#include "solver/turns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {
namespace {

/// The spare slots hold an empty board, which would count as one large relic. Their keys start so
/// far below zero that no score can lift them.
constexpr auto kBaseKeys = [] {
    PerMove<int> keys{};
    for (int rank = 0; rank < kMoveSlots; ++rank)
        keys[rank] = rank < kMoves ? tie_bonus(rank) : -kMoveSlots * kMoveSlots;
    return keys;
}();

struct Trials {
    Planes<PerMove<Cells>> boards;
    PerMove<Cells> holes;
};

/// Makes every move, and returns the largest key.
HWY_INLINE int try_moves(const Bitboard& board, Trials& trials) {
    const hn::RebindToSigned<Tag> key_tag;
    const std::array rows{rotation_rows(board[0]), rotation_rows(board[1]),
                          rotation_rows(board[2])};
    auto best = hn::Zero(key_tag);
    HWY_UNROLL(8)
    for (int first = 0; first < kMoves; first += kLanes) {
        Planes<Vector> moved;
        for (int plane = 0; plane < kPlanes; ++plane) {
            moved[plane] = hn::Zero(kTag);
            for (const Cells* row : rows[plane]) moved[plane] |= hn::Load(kTag, row + first);
            hn::Store(moved[plane], kTag, &trials.boards[plane][first]);
        }
        const Vector holes = relic_cells(moved);
        hn::Store(holes, kTag, &trials.holes[first]);
        const auto scores = hn::BitCast(key_tag, hn::PopulationCount(holes));
        best = hn::Max(best, hn::ShiftLeft<std::countr_zero(unsigned{kMoveSlots})>(scores) +
                                 hn::Load(key_tag, &kBaseKeys[first]));
    }
    return hn::GetLane(hn::MaxOfLanes(key_tag, best));
}

HWY_INLINE Opening find_opening(const Bitboard& board) {
    Trials trials;
    const int rank = rank_of_key(try_moves(board, trials));
    const auto& boards = trials.boards;
    return {rank, {boards[0][rank], boards[1][rank], boards[2][rank]}, trials.holes[rank]};
}

Choice choose_in_lanes(const Bitboard& board) {
    Trials trials;
    const int score = score_of_key(try_moves(board, trials));
    std::uint64_t best = 0;
    for (int first = 0; first < kMoves; first += kLanes) {
        const Vector scores = hn::PopulationCount(hn::Load(kTag, &trials.holes[first]));
        best |= bits_of(scores == hn::Set(kTag, score)) << first;
    }
    return {score, static_cast<std::uint32_t>(best) & ((1U << kMoves) - 1)};
}

void play_in_lanes(const Packed& packed, const Results& results, bool pdep) {
    if (pdep)
        play_one_by_one<find_opening, PdepWherePossible<HWY_TARGET>>(packed, results);
    else
        play_one_by_one<find_opening, TableDeposit>(packed, results);
}

}  // namespace
}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruins::detail {

HWY_EXPORT(play_in_lanes);    // NOLINT(modernize-avoid-c-arrays)
HWY_EXPORT(choose_in_lanes);  // NOLINT(modernize-avoid-c-arrays)

void play_simd(const Packed& packed, const Results& results, const Target& target) {
    compiled_for(target, HWY_DISPATCH_TABLE(play_in_lanes))(packed, results, target.pdep);
}

Choice choose_move(const Bitboard& board, const Target& target) {
    return compiled_for(target, HWY_DISPATCH_TABLE(choose_in_lanes))(board);
}

}  // namespace ruins::detail
#endif
