// Games travel between two queues, one lane each. A round is one turn for all of them:
//
//   admit -> playing -> make_moves -> play_wave -> resting -> end_turns -> playing, or finished
//                                      ^-----'
//
// Moves are chosen bit-sliced. Waves are not, as games differ too much in how many they have:
// each wave keeps only the games that have another, so no vector runs half empty for long.
#include "solver/bitboard/deposit.hpp"
#include "solver/engines/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/batch.cpp"
#include <hwy/foreach_target.h>

#include "solver/circuit/moves-inl.hpp"
#include "solver/engines/slicing-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {
namespace {

/// Not a lambda, for the same reason as NoGame.
struct PutBack {
    Queue& queue;

    HWY_INLINE void operator()(int plane, const SlicedCells<Vector>& cells) const {
        unslice(cells, queue.fields[plane]);
    }
};

HWY_NOINLINE ChosenMoves<Vector> move_boards(Queue& queue) {
    // What is left in the empty places may hold a relic, and a chessboard holds none.
    constexpr Cells kChessboard = 0x55555555;
    std::fill(&queue.fields[0][queue.size], &queue.fields[0][kWidth], kChessboard);

    SlicedBoard<Vector> board;
    for (int plane = 0; plane < kPlanes; ++plane) slice_plane(queue.fields[plane], plane, board);
    return make_best_moves(board, NoGame(), PutBack{queue});
}

template <class Deposit, class Observer>
class Batch {
  public:
    Batch(const Packed& packed, std::span<Outcome> outcomes, Observer observer)
        : packed_(packed), outcomes_(outcomes), observer_(observer) {}

    void play() {
        while (admit()) {
            make_moves();
            while (playing_.size > 0) play_wave();
            end_turns();
        }
    }

  private:
    /// Fills the free places with new games. False when no game is left to play.
    bool admit() {
        int size = playing_.size;
        for (; size < kWidth && admitted_ < packed_.games.size(); ++size, ++admitted_) {
            const PackedGame& game = packed_.games[admitted_];
            prefetch(game, packed_.walls, outcomes_[admitted_]);
            auto& fields = playing_.fields;
            for (int plane = 0; plane < kPlanes; ++plane) fields[plane][size] = game.board[plane];
            fields[kPosition][size] = game.wall_begin;
            fields[kLedger][size] = new_ledger(game);
            fields[kScoreAddress][size] = score_offset(admitted_, 0);
        }
        playing_.size = size;
        return size > 0;
    }

    void make_moves() {
        const auto chosen = move_boards(playing_);
        for (int first = 0; first < playing_.size; first += kLanes)
            holes_.store(first, relic_cells(playing_.boards(first)));
        if constexpr (Observer::kWatching) report_moves(chosen);
    }

    /// A dead game passes through with no holes, and one that exhausts its wall is refilled with
    /// meaningless pieces. Both then rest, and end_turns tells them apart, so nothing branches.
    void play_wave() {
        draw_pieces();
        const int size = playing_.size;
        int playing = 0;
        int resting = resting_.size;
        for (int first = 0; first < size; first += kLanes) {
            LaneGames games = playing_.load(first);
            const Vector holes = holes_.load(first);
            take_wave(games, holes,
                      {fresh_[0].load(first), fresh_[1].load(first), fresh_[2].load(first)},
                      counts(holes));
            if constexpr (Observer::kWatching) report_waves(games, first);

            const auto next_holes = relic_cells<Vector>({games[0], games[1], games[2]});
            const LaneSet stopping =
                bits_of(hn::Or(next_holes == hn::Zero(kTag), is_exhausted(games[kLedger])));
            const LaneSet present = first_lanes(size - first);
            const Selection going_on(present & ~stopping);
            holes_.store(playing, going_on(next_holes));
            playing = playing_.put(playing, games, going_on);
            resting = resting_.put(resting, games, Selection(present & stopping));
        }
        playing_.size = playing;
        resting_.size = resting;
    }

    HWY_FLATTEN void draw_pieces() {
        const Walls walls = packed_.walls;
        const int size = playing_.size;
        RUINS_UNROLL(4)
        for (int i = 0; i < size; ++i) {
            const Cells holes = holes_[i];
            const Cells position = playing_.fields[kPosition][i];
            for (int plane = 0; plane < kPlanes; ++plane)
                fresh_[plane][i] = Deposit::deposit(walls.bits_from(position, plane), holes);
        }
    }

    void end_turns() {
        store_scores();
        const int size = std::exchange(resting_.size, 0);
        int playing = 0;
        int finished = 0;
        for (int first = 0; first < size; first += kLanes) {
            LaneGames games = resting_.load(first);
            const LaneSet going_on = bits_of(has_next_turn(games[kLedger]));
            const LaneSet present = first_lanes(size - first);
            start_next_turn(games);
            playing = playing_.put(playing, games, Selection(present & going_on));

            const Selection ending(present & ~going_on);
            finished_.store(finished, ending(hn::Iota(kTag, 0) + hn::Set(kTag, first)));
            finished += ending.size();
        }
        playing_.size = playing;
        for (int i = 0; i < finished; ++i) finish(static_cast<int>(finished_[i]));
    }

    /// Also those of dead and exhausted turns, which lie past their outcome's count of turns.
    void store_scores() const {
        const auto& fields = resting_.fields;
        auto* const bytes = reinterpret_cast<std::byte*>(outcomes_.data());
        const int size = resting_.size;
        RUINS_UNROLL(4)
        for (int i = 0; i < size; ++i)
            *reinterpret_cast<std::uint16_t*>(bytes + fields[kScoreAddress][i]) =
                static_cast<std::uint16_t>(fields[kLedger][i] & kTurnScore);
    }

    void finish(int i) const {
        const auto& fields = resting_.fields;
        const std::size_t game = game_of(fields[kScoreAddress][i]);
        Outcome& outcome = outcomes_[game];
        outcome.turns =
            static_cast<int>((fields[kScoreAddress][i] - score_offset(game, 0)) / kScoreBytes);
        if ((fields[kLedger][i] & kTurnScore) == 0) {
            outcome.ending = Ending::kDeadTurn;
        } else if ((fields[kLedger][i] & kExhausted) != 0) {
            outcome.ending = Ending::kWallExhausted;
        } else {
            outcome.ending = Ending::kTurnLimit;
            ++outcome.turns;
        }
    }

    void report(int i, Move move, Cells vanished) const {
        const Cells position = playing_.fields[kPosition][i];
        const std::size_t game = game_of(playing_.fields[kScoreAddress][i]);
        const auto used = static_cast<int>(position - packed_.games[game].wall_begin);
        observer_.record(game, {move, vanished, playing_.board(i), used});
    }

    void report_moves(const ChosenMoves<Vector>& chosen) const {
        Field rank_bits;
        unslice(chosen, rank_bits);
        for (int i = 0; i < playing_.size; ++i) {
            if (holes_[i] == 0) continue;
            report(i, move_of_rank(std::countr_zero(rank_bits[i])), 0);
        }
    }

    void report_waves(const LaneGames& games, int first) {
        auto& fields = playing_.fields;
        for (int field = 0; field <= kLedger; ++field) fields[field].store(first, games[field]);
        for (int i = first; i < std::min(first + kLanes, playing_.size); ++i)
            if (holes_[i] != 0 && (fields[kLedger][i] & kExhausted) == 0) report(i, {}, holes_[i]);
    }

    Queue playing_;
    Queue resting_;
    Field holes_{};          // Of each playing game.
    Planes<Field> fresh_{};  // The pieces that fill those holes.
    Field finished_{};       // Places in resting_.
    Packed packed_;
    std::span<Outcome> outcomes_;
    std::size_t admitted_ = 0;
    Observer observer_;
};

template <class Deposit>
void play_with(const Packed& packed, const Results& results) {
    if (results.traces.empty())
        Batch<Deposit, Unobserved>(packed, results.outcomes, {}).play();
    else
        Batch<Deposit, Recorder>(packed, results.outcomes, {results.traces}).play();
}

void play_sliced(const Packed& packed, const Results& results, bool pdep) {
    if (pdep)
        play_with<PdepWherePossible<HWY_TARGET>>(packed, results);
    else
        play_with<TableDeposit>(packed, results);
}

}  // namespace
}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruins::detail {

HWY_EXPORT(play_sliced);  // NOLINT(modernize-avoid-c-arrays)

void play_batch(const Packed& packed, const Results& results, const InstructionSet& set) {
    compiled_for(set, HWY_DISPATCH_TABLE(play_sliced))(packed, results, set.pdep);
}

}  // namespace ruins::detail
#endif
