// Whole games, for the two engines that differ only in how they find one game's best move.
#if defined(RUINS_TABLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_TABLE_INL
#undef RUINS_TABLE_INL
#else
#define RUINS_TABLE_INL
#endif

#include <ranges>
#include <utility>

#include "solver/bitboard/deposit.hpp"
#include "solver/bitboard/packing.hpp"
#include "solver/bitboard/relics-inl.hpp"
#include "solver/bitboard/rotations.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

using FindOpening = Opening(const Bitboard&);

/// One game's turn is a single chain of dependent instructions with an unpredictable end. So a few
/// games sit at the table and take each step together, which lets the CPU overlap them.
template <FindOpening kFindOpening, class Deposit, class Observer>
class Table {
  public:
    Table(const Packed& packed, std::span<Outcome> outcomes, Observer observer)
        : packed_(packed), outcomes_(outcomes), observer_(observer) {}

    HWY_FLATTEN void play() {
        while (fill_seats()) {
            make_moves();
            for (std::size_t waiting = seated_; waiting > 0;) waiting = play_wave(waiting);
            end_turns();
        }
    }

  private:
    static constexpr std::size_t kSeats = 64;

    struct Seat {
        Bitboard board;
        Cells holes;
        std::uint32_t position;
        std::uint32_t turn_begin;
        std::uint32_t wall_end;
        std::uint32_t game;
        std::uint16_t* next_score;
        std::uint16_t* scores_end;
    };

    /// False when no game is left to play.
    bool fill_seats() {
        for (; seated_ < kSeats && admitted_ < packed_.games.size(); ++admitted_) {
            const PackedGame& game = packed_.games[admitted_];
            std::uint16_t* const scores = outcomes_[admitted_].scores.data();
            seats_[seated_++] = {
                game.board,    0,         game.wall_begin, game.wall_begin,
                game.wall_end, admitted_, scores,          scores + game.turn_limit};
            prefetch(game, packed_.walls, outcomes_[admitted_]);
        }
        return seated_ > 0;
    }

    void make_moves() {
        Seat** waiting = waiting_.data();
        for (Seat& seat : std::span(seats_).first(seated_)) {
            const Opening opening = kFindOpening(seat.board);
            seat.board = opening.board;
            seat.holes = opening.holes;
            report(seat, move_of_rank(opening.rank), 0);
            *waiting++ = &seat;
        }
    }

    /// Returns how many games wait for another. A dead game passes through with no holes, and one
    /// that exhausts its wall is refilled with meaningless pieces; end_turns sees to both.
    std::size_t play_wave(std::size_t waiting) {
        const Walls walls = packed_.walls;
        Planes<std::array<Cells, kSeats>> boards;
        for (std::size_t i = 0; i < waiting; ++i) {
            Seat& seat = *waiting_[i];
            seat.board =
                refilled<Deposit>(seat.board, seat.holes, walls.pieces_from(seat.position));
            seat.position += Deposit::count(seat.holes);
            for (int plane = 0; plane < kPlanes; ++plane) boards[plane][i] = seat.board[plane];
            report(seat, {}, seat.holes);
        }
        // A loop of its own, which an optimiser can vectorise.
        std::array<Cells, kSeats> holes;
        for (std::size_t i = 0; i < waiting; ++i)
            holes[i] = relic_cells(Bitboard{boards[0][i], boards[1][i], boards[2][i]});

        std::size_t still_waiting = 0;
        for (std::size_t i = 0; i < waiting; ++i) {
            Seat& seat = *waiting_[i];
            if (seat.position > seat.wall_end) continue;
            seat.holes = holes[i];
            waiting_[still_waiting] = &seat;
            still_waiting += static_cast<std::size_t>(holes[i] != 0);
        }
        return still_waiting;
    }

    void end_turns() {
        // From the back, so that a freed seat is taken by a game whose turn has ended already.
        for (Seat& seat : std::span(seats_).first(seated_) | std::views::reverse) {
            const std::uint32_t score =
                seat.position - std::exchange(seat.turn_begin, seat.position);
            if (score == 0) {
                leave(seat, Ending::kDeadTurn);
            } else if (seat.position > seat.wall_end) {
                leave(seat, Ending::kWallExhausted);
            } else {
                *seat.next_score++ = static_cast<std::uint16_t>(score);
                if (seat.next_score == seat.scores_end) leave(seat, Ending::kTurnLimit);
            }
        }
    }

    void leave(Seat& seat, Ending ending) {
        Outcome& outcome = outcomes_[seat.game];
        outcome.turns = static_cast<int>(seat.next_score - outcome.scores.data());
        outcome.ending = ending;
        seat = seats_[--seated_];
    }

    void report(const Seat& seat, Move move, Cells vanished) const {
        const auto used = static_cast<int>(seat.position - packed_.games[seat.game].wall_begin);
        if (seat.holes != 0 && seat.position <= seat.wall_end)
            observer_.record(seat.game, {move, vanished, seat.board, used});
    }

    std::array<Seat, kSeats> seats_;
    std::array<Seat*, kSeats> waiting_;
    std::size_t seated_ = 0;
    std::uint32_t admitted_ = 0;
    Packed packed_;
    std::span<Outcome> outcomes_;
    Observer observer_;
};

template <FindOpening kFindOpening, class Deposit>
void play_at_table(const Packed& packed, const Results& results) {
    if (results.traces.empty())
        Table<kFindOpening, Deposit, Unobserved>(packed, results.outcomes, {}).play();
    else
        Table<kFindOpening, Deposit, Recorder>(packed, results.outcomes, {results.traces}).play();
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
