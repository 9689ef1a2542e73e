#include "props/proofs/vector_steps.hpp"

#include "solver/bitboard/deposit.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "props/proofs/vector_steps.cpp"
#include <hwy/foreach_target.h>

#include "solver/engines/drawing-inl.hpp"
#include "solver/engines/slicing-inl.hpp"
#include "solver/engines/trials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {
namespace {

using props::Words;

Words slice_words(const Words& planes) {
    Field field{};
    std::ranges::copy(planes, field.begin() + kBottom);
    SlicedBoard<Vector> board;
    slice_plane(field, 1, board);
    Words cells(kCells * kLanes);
    for (int cell = 0; cell < kCells; ++cell)
        hn::StoreU(board[cell][1], kTag, &cells[cell * kLanes]);
    return cells;
}

Words unslice_words(const Words& cells) {
    SlicedCells<Vector> slices;
    for (int cell = 0; cell < kCells; ++cell) slices[cell] = hn::LoadU(kTag, &cells[cell * kLanes]);
    Field field{};
    unslice(slices, field);
    return {field.begin() + kBottom, field.begin() + kTop};
}

bool no_game(const Words& slice) { return NoGame()(hn::LoadU(kTag, slice.data())); }

/// The boards are kept twice, for the choice and for the move. Both must be right, so a difference
/// spoils the answer.
Planes<PerMove<Cells>> every_move(const Bitboard& board) {
    Trials trials{};
    const auto moved = make_every_move(board, trials);
    for (int i = 0; i < kVectors; ++i) {
        for (int plane = 0; plane < kPlanes; ++plane) {
            const Vector stored = hn::Load(kTag, &trials.boards[plane][i * kLanes]);
            if (!hn::AllTrue(kTag, moved[i][plane] == stored)) trials.boards[plane].fill(~0U);
        }
    }
    return trials.boards;
}

struct GivenHoles {
    const Cells* first;
};

HWY_INLINE Vector relic_cells(const GivenHoles& holes) { return hn::Load(kTag, holes.first); }

int largest_key_of(const PerMove<Cells>& holes, PerMove<Cells>& keys) {
    PerVector<GivenHoles> moved;
    for (int i = 0; i < kVectors; ++i) moved[i] = {&holes[i * kLanes]};
    Trials trials;
    const PerVector<Keys> made = keys_of(moved, trials);
    for (int i = 0; i < kVectors; ++i)
        hn::Store(hn::BitCast(kTag, made[i]), kTag, &keys[i * kLanes]);
    return largest_of(made);
}

void count_words(Words& cells) {
    for (std::size_t i = 0; i < cells.size(); i += kLanes)
        hn::StoreU(counts(hn::LoadU(kTag, &cells[i])), kTag, &cells[i]);
}

HWY_INLINE void store_passed(Mask passed, Cells& first) {
    hn::StoreU(hn::IfThenElseZero(passed, hn::Set(kTag, 1)), kTag, &first);
}

void test_waves(Words& ledgers, Cells holes) {
    for (std::size_t i = 0; i < ledgers.size(); i += kLanes)
        store_passed(has_next_wave(hn::LoadU(kTag, &ledgers[i]), hn::Set(kTag, holes)), ledgers[i]);
}

void test_turns(Words& ledgers) {
    for (std::size_t i = 0; i < ledgers.size(); i += kLanes)
        store_passed(has_next_turn(hn::LoadU(kTag, &ledgers[i])), ledgers[i]);
}

template <class Deposit>
Planes<Cells> draw_with(const Walls& walls, Cells position, Cells holes) {
    Draws draws;
    draws.prepare(0, hn::Set(kTag, position), hn::Set(kTag, holes));
    draws.draw<Deposit>(walls, 0, kLanes);
    const Planes<Vector> fresh = draws.fresh(0);
    const Cells changed = hn::GetLane(draws.holes(0)) ^ holes;
    return {hn::GetLane(fresh[0]) | changed, hn::GetLane(fresh[1]), hn::GetLane(fresh[2])};
}

/// Holes that come back changed spoil the answer.
Planes<Cells> draw_words(const Walls& walls, Cells position, Cells holes, bool pdep) {
    return (pdep ? draw_with<PdepWherePossible<HWY_TARGET>>
                 : draw_with<TableDeposit>)(walls, position, holes);
}

std::size_t select_words(const Words& kept, Words& values) {
    const Selection selection(hn::LoadU(kTag, kept.data()) != hn::Zero(kTag));
    hn::StoreU(selection(hn::LoadU(kTag, values.data())), kTag, values.data());
    return selection.size();
}

props::VectorSteps steps() {
    return {kLanes,      slice_words, unslice_words, no_game,      every_move, largest_key_of,
            count_words, test_waves,  test_turns,    select_words, draw_words};
}

}  // namespace
}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruins::detail {

HWY_EXPORT(steps);  // NOLINT(modernize-avoid-c-arrays)

}  // namespace ruins::detail

std::vector<ruins::props::VectorSteps> ruins::props::vector_steps() {
    using namespace detail;
    std::vector<VectorSteps> all;
    for (const InstructionSet& set : runnable_instruction_sets()) {
        if (set.pdep) continue;  // Its twin without pdep has the same vectors.
        all.push_back(compiled_for(set, HWY_DISPATCH_TABLE(steps))());
        all.back().name = set.name;
    }
    return all;
}
#endif
