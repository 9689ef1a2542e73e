// Whole games, for the two engines that differ only in how they find one game's best move.
#if defined(RUINS_INTERLEAVED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_INTERLEAVED_INL
#undef RUINS_INTERLEAVED_INL
#else
#define RUINS_INTERLEAVED_INL
#endif

#include <ranges>

#include "solver/bitboard/deposit.hpp"
#include "solver/bitboard/packing.hpp"
#include "solver/bitboard/relics-inl.hpp"
#include "solver/engines/best_move.hpp"
#include "solver/engines/wall_cursor.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

using FindBestMove = BestMove(const Bitboard&);

/// One game's turn is a single chain of dependent instructions with an unpredictable end. So a few
/// games take each step together, which lets the CPU overlap them.
template <FindBestMove kFindBestMove, class Deposit, class Observer>
class Interleaved {
  public:
    Interleaved(const Packed& packed, std::span<Outcome> outcomes, Observer observer)
        : packed_(packed), outcomes_(outcomes), observer_(observer) {}

    HWY_FLATTEN void play() {
        while (fill_slots()) {
            make_moves();
            for (std::size_t waiting = in_play_; waiting > 0;) waiting = play_wave(waiting);
            end_turns();
        }
    }

  private:
    static constexpr std::size_t kSlots = 128;

    struct Slot {
        Bitboard board;
        Cells holes;
        WallCursor<std::uint32_t> wall;
        std::uint32_t game;
        std::uint16_t* next_score;
        std::uint16_t* scores_end;
    };

    /// False when no game is left to play.
    bool fill_slots() {
        for (; in_play_ < kSlots && admitted_ < packed_.games.size(); ++admitted_) {
            const PackedGame& game = packed_.games[admitted_];
            std::uint16_t* const scores = outcomes_[admitted_].scores.data();
            slots_[in_play_++] = {
                game.board, 0,      {game.wall_begin, game.wall_begin, game.wall_end},
                admitted_,  scores, scores + game.turn_limit};
            packed_.walls.prefetch(game.wall_begin);
            prefetch(outcomes_[admitted_]);
        }
        return in_play_ > 0;
    }

    void make_moves() {
        Slot** waiting = waiting_.data();
        for (Slot& slot : std::span(slots_).first(in_play_)) {
            const BestMove best = kFindBestMove(slot.board);
            // Copied whole, it would be read back wider than it was just stored, which stalls.
            for (int plane = 0; plane < kPlanes; ++plane) slot.board[plane] = best.board[plane];
            slot.holes = best.holes;
            report(slot, move_of_rank(best.rank), 0);
            *waiting++ = &slot;
        }
    }

    /// Returns how many games wait for another. A dead game passes through with no holes, and one
    /// that exhausts its wall is refilled with meaningless pieces; end_turns sees to both.
    std::size_t play_wave(std::size_t waiting) {
        const Walls walls = packed_.walls;
        Planes<std::array<Cells, kSlots>> boards;
        for (std::size_t i = 0; i < waiting; ++i) {
            Slot& slot = *waiting_[i];
            const Cells holes = slot.holes;
            const Planes<Cells> pieces = walls.pieces_from(slot.wall.position);
            slot.wall.take(Deposit::count(holes));
            const Bitboard board = refilled<Deposit>(slot.board, holes, pieces);
            for (int plane = 0; plane < kPlanes; ++plane)
                boards[plane][i] = slot.board[plane] = board[plane];
        }
        // A loop of its own, which an optimiser can vectorise.
        std::array<Cells, kSlots> holes;
        for (std::size_t i = 0; i < waiting; ++i)
            holes[i] = relic_cells(Bitboard{boards[0][i], boards[1][i], boards[2][i]});

        std::size_t still_waiting = 0;
        for (std::size_t i = 0; i < waiting; ++i) {
            Slot& slot = *waiting_[i];
            if (slot.wall.exhausted()) continue;
            report(slot, {}, slot.holes);
            slot.holes = holes[i];
            waiting_[still_waiting] = &slot;
            still_waiting += static_cast<std::size_t>(holes[i] != 0);
        }
        return still_waiting;
    }

    void end_turns() {
        // From the back, so that a freed slot is taken by a game whose turn has ended already.
        for (Slot& slot : std::span(slots_).first(in_play_) | std::views::reverse) {
            const std::uint32_t score = slot.wall.end_turn();
            if (score == 0) {
                leave(slot, Ending::kDeadTurn);
            } else if (slot.wall.exhausted()) {
                leave(slot, Ending::kWallExhausted);
            } else {
                *slot.next_score++ = static_cast<std::uint16_t>(score);
                if (slot.next_score == slot.scores_end) leave(slot, Ending::kTurnLimit);
            }
        }
    }

    void leave(Slot& slot, Ending ending) {
        Outcome& outcome = outcomes_[slot.game];
        outcome.turns = static_cast<int>(slot.next_score - outcome.scores.data());
        outcome.ending = ending;
        slot = slots_[--in_play_];
    }

    void report(const Slot& slot, Move move, Cells vanished) const {
        const auto used =
            static_cast<int>(slot.wall.position - packed_.games[slot.game].wall_begin);
        if (slot.holes != 0) observer_.record(slot.game, {move, vanished, slot.board, used});
    }

    std::array<Slot, kSlots> slots_;
    std::array<Slot*, kSlots> waiting_;
    std::size_t in_play_ = 0;
    std::uint32_t admitted_ = 0;
    Packed packed_;
    std::span<Outcome> outcomes_;
    Observer observer_;
};

template <FindBestMove kFindBestMove, class Deposit>
void play_interleaved(const Packed& packed, const Results& results) {
    if (results.traces.empty())
        Interleaved<kFindBestMove, Deposit, Unobserved>(packed, results.outcomes, {}).play();
    else
        Interleaved<kFindBestMove, Deposit, Recorder>(packed, results.outcomes, {results.traces})
            .play();
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
