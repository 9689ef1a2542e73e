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

HWY_NOINLINE ChosenMoves<Vector> move_boards(Queue& queue, std::size_t size) {
    // What is left in the empty places may hold a relic, and a chessboard holds none.
    constexpr Cells kChessboard = 0x55555555;
    std::fill(&queue.fields[0][size], &queue.fields[0][kWidth], kChessboard);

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
            for (resting_begin_ = kTop; playing_size_ > 0;) play_wave();
            end_turns();
        }
    }

  private:
    /// Fills the free places with new games. False when no game is left to play.
    bool admit() {
        const auto games = packed_.games.subspan(admitted_);
        auto& fields = playing_.fields;
        std::size_t place = playing_size_;
        for (const PackedGame& game : games.first(std::min(games.size(), kWidth - place))) {
            for (int plane = 0; plane < kPlanes; ++plane) fields[plane][place] = game.board[plane];
            fields[kPosition][place] = game.wall_begin;
            fields[kLedger][place] = new_ledger(game);
            fields[kScoreAddress][place++] = score_offset(admitted_++, 0);
        }
        playing_size_ = place;
        fetch_end_ = std::min(admitted_ + kWidth, packed_.games.size());
        while (fetched_ < admitted_) fetch_next_game();
        return place > 0;
    }

    /// Done between the waves where possible: many at once would wait for each other.
    void fetch_next_game() {
        prefetch(packed_.games[fetched_], packed_.walls, outcomes_[fetched_]);
        ++fetched_;
    }

    void make_moves() {
        const std::size_t size = playing_size_;
        const auto chosen = move_boards(playing_, size);
        for (std::size_t first = 0; first < size; first += kLanes)
            holes_.store(first, relics_of(playing_.load(first)));
        if constexpr (Observer::kWatching) report_moves(chosen);
    }

    /// A dead game passes through with no holes, and one that exhausts its wall is refilled with
    /// meaningless pieces. Both then rest, and end_turns tells them apart, so nothing branches.
    void play_wave() {
        const std::size_t size = playing_size_;
        // The lanes past the last game play as exhausted ones, and are dropped again below.
        playing_.fields[kLedger].store(size, hn::Set(kTag, ~Cells{0}));
        playing_.fields[kPosition].store(size, hn::Zero(kTag));
        draw_pieces();
        std::size_t playing = 0;
        const std::size_t resting_begin = resting_begin_;
        for (std::size_t first = 0; first < size; first += kLanes) {
            LaneGames games = playing_.load(first);
            const Vector holes = holes_.load(first);
            take_wave(games, holes,
                      {fresh_[0].load(first), fresh_[1].load(first), fresh_[2].load(first)},
                      counts(holes));
            if constexpr (Observer::kWatching) report_waves(games, first);

            const Vector next_holes = relics_of(games);
            const Selection going_on(
                hn::AndNot(is_exhausted(games[kLedger]), is_positive(next_holes)));
            for (Vector& field : games) field = going_on(field);
            holes_.store(playing, going_on(next_holes));
            playing_.store(playing, games);
            resting_.store(resting_begin - (first - playing) - kLanes, games);
            playing += going_on.size();
            if (fetched_ < fetch_end_) fetch_next_game();
        }
        playing_size_ = playing;
        resting_begin_ = resting_begin - (size - playing);
    }

    /// Gathering the walls' bits would let one pdep serve two games. That saves a tenth of all
    /// instructions, but costs a quarter more time on Ice Lake.
    HWY_FLATTEN void draw_pieces() {
        constexpr std::size_t kAtOnce = std::min(kLanes, 8);
        const Walls walls = packed_.walls;
        const std::size_t size = playing_size_;
        for (std::size_t first = 0; first < size; first += kAtOnce) {
            RUINS_UNROLL(8)
            for (std::size_t lane = 0; lane < kAtOnce; ++lane) {
                const std::size_t i = first + lane;
                const Cells holes = holes_[i];
                const Cells position = playing_.fields[kPosition][i];
                for (int plane = 0; plane < kPlanes; ++plane)
                    fresh_[plane][i] = Deposit::deposit(walls.bits_from(position, plane), holes);
            }
        }
    }

    /// The lanes past the last game have ledgers of 0, so they seem to finish, and are dropped.
    void end_turns() {
        const std::size_t begin = resting_begin_;
        std::size_t playing = 0;
        for (std::size_t first = begin; first < kTop; first += kLanes) {
            LaneGames games = resting_.load(first);
            scores_.store(first, games[kLedger] & hn::Set(kTag, kTurnScore));
            const Selection going_on(has_next_turn(games[kLedger]));
            for (Vector& field : games) field = going_on(field);
            const std::size_t finished = first - begin - playing;
            last_ledgers_.store(kTop - finished - kLanes, games[kLedger]);
            last_addresses_.store(kTop - finished - kLanes, games[kScoreAddress]);
            start_next_turn(games);
            playing_.store(playing, games);
            playing += going_on.size();
        }
        playing_size_ = playing;
        store_scores();
        for (std::size_t i = begin + playing; i < kTop; ++i)
            finish(last_addresses_[i], last_ledgers_[i]);
    }

    /// Also those of dead and exhausted turns, which lie past their outcome's count of turns.
    void store_scores() const {
        auto* const bytes = reinterpret_cast<std::byte*>(outcomes_.data());
        RUINS_UNROLL(8)
        for (std::size_t i = resting_begin_; i < kTop; ++i)
            *reinterpret_cast<std::uint16_t*>(bytes + resting_.fields[kScoreAddress][i]) =
                static_cast<std::uint16_t>(scores_[i]);
    }

    void finish(Cells address, Cells ledger) const {
        const std::size_t game = game_of(address);
        Outcome& outcome = outcomes_[game];
        outcome.turns = static_cast<int>((address - score_offset(game, 0)) / kScoreBytes);
        if ((ledger & kTurnScore) == 0) {
            outcome.ending = Ending::kDeadTurn;
        } else if ((ledger & kExhausted) != 0) {
            outcome.ending = Ending::kWallExhausted;
        } else {
            outcome.ending = Ending::kTurnLimit;
            ++outcome.turns;
        }
    }

    static HWY_INLINE Vector relics_of(const LaneGames& games) {
        return relic_cells<Vector>({games[0], games[1], games[2]});
    }

    void report(std::size_t i, Move move, Cells vanished) const {
        const Cells position = playing_.fields[kPosition][i];
        const std::size_t game = game_of(playing_.fields[kScoreAddress][i]);
        const auto used = static_cast<int>(position - packed_.games[game].wall_begin);
        observer_.record(game, {move, vanished, playing_.board(i), used});
    }

    void report_moves(const ChosenMoves<Vector>& chosen) const {
        Field rank_bits;
        unslice(chosen, rank_bits);
        for (std::size_t i = 0; i < playing_size_; ++i)
            if (holes_[i] != 0) report(i, move_of_rank(std::countr_zero(rank_bits[i])), 0);
    }

    void report_waves(const LaneGames& games, std::size_t first) {
        playing_.store(first, games);
        for (std::size_t i = first; i < std::min(first + kLanes, playing_size_); ++i)
            if (holes_[i] != 0 && (playing_.fields[kLedger][i] & kExhausted) == 0)
                report(i, {}, holes_[i]);
    }

    Queue playing_;          // From 0 up to playing_size_.
    Queue resting_;          // From resting_begin_ up to kTop.
    Field holes_{};          // Of each playing game.
    Planes<Field> fresh_{};  // The pieces that fill those holes.
    Field scores_{};         // Of each resting game.
    Field last_ledgers_{};   // Of the games that finish, from kTop down.
    Field last_addresses_{};
    std::size_t playing_size_ = 0;
    std::size_t resting_begin_ = kTop;
    Packed packed_;
    std::span<Outcome> outcomes_;
    std::size_t admitted_ = 0;
    std::size_t fetched_ = 0;
    std::size_t fetch_end_ = 0;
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
