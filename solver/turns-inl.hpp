// The turns of one game after another, for the engines that differ only in how they find a move.
#if defined(RUINS_TURNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_TURNS_INL
#undef RUINS_TURNS_INL
#else
#define RUINS_TURNS_INL
#endif

#include "solver/deposit.hpp"
#include "solver/packing.hpp"
#include "solver/relics-inl.hpp"
#include "solver/rotations.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

template <Opening (*kFindOpening)(const Bitboard&), class Deposit, class Observer>
HWY_INLINE Ending play_game(const Packed& packed, std::size_t index, Outcome& outcome,
                            const Observer& observer) {
    const PackedGame& game = packed.games[index];
    Bitboard board = game.board;
    std::uint32_t position = game.wall_begin;
    const auto wall_used = [&] { return static_cast<int>(position - game.wall_begin); };

    for (outcome.turns = 0; outcome.turns < game.turn_limit; ++outcome.turns) {
        const Opening opening = kFindOpening(board);
        if (opening.holes == 0) return Ending::kDeadTurn;
        board = opening.board;
        observer.record(index, {move_of_rank(opening.rank), 0, board, wall_used()});

        const std::uint32_t turn_begin = position;
        for (Cells holes = opening.holes; holes != 0; holes = relic_cells(board)) {
            const std::uint32_t wave_end = position + Deposit::count(holes);
            if (wave_end > game.wall_end) return Ending::kWallExhausted;
            board = refilled<Deposit>(board, holes, packed.walls.pieces_from(position));
            position = wave_end;
            observer.record(index, {{}, holes, board, wall_used()});
        }
        outcome.scores[outcome.turns] = static_cast<std::uint16_t>(position - turn_begin);
    }
    return Ending::kTurnLimit;
}

template <Opening (*kFindOpening)(const Bitboard&), class Deposit, class Observer>
HWY_FLATTEN void play_each(Packed packed, std::span<Outcome> outcomes, Observer observer) {
    for (std::size_t i = 0; i < packed.games.size(); ++i)
        outcomes[i].ending = play_game<kFindOpening, Deposit>(packed, i, outcomes[i], observer);
}

template <Opening (*kFindOpening)(const Bitboard&), class Deposit>
void play_one_by_one(const Packed& packed, const Results& results) {
    if (results.traces.empty())
        play_each<kFindOpening, Deposit>(packed, results.outcomes, Unobserved{});
    else
        play_each<kFindOpening, Deposit>(packed, results.outcomes, Recorder{results.traces});
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
