// Games travel between two queues, one lane each. A round is one turn for all of them:
//
//   playing -> make_moves -> play_wave -> resting -> end_turns -> replace
//                             ^-----'
//
// The queues then change roles. Moves are chosen bit-sliced. Waves are not, as games differ too
// much in how many they have: each wave keeps only the games that have another, so no vector runs
// half empty for long.
#include <utility>

#include "solver/bitboard/deposit.hpp"
#include "solver/engines/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/batch.cpp"
#include <hwy/foreach_target.h>

#include "solver/circuit/moves-inl.hpp"
#include "solver/engines/drawing-inl.hpp"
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

HWY_NOINLINE ChosenMoves<Vector> move_boards(Queue& queue, std::size_t begin) {
    // What is left in the empty places may hold a relic, and a chessboard holds none.
    constexpr Cells kChessboard = 0x55555555;
    std::fill(&queue.fields[0][kBottom], &queue.fields[0][begin], kChessboard);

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
        while (begin_ > kBottom && admitted_ < packed_.games.size())
            playing_->put(--begin_, new_game(admitted_++));
        while (begin_ < kTop) {
            make_moves();
            play_waves();
            std::swap(playing_, resting_);
            const std::span<const Cells> finished = end_turns();
            store_scores();
            replace(finished);
        }
    }

  private:
    GameFields<Cells> new_game(std::size_t number) const {
        const PackedGame& game = packed_.games[number];
        packed_.walls.prefetch(game.wall_begin);
        const auto [low, middle, high] = game.board;
        return {low, middle, high, game.wall_begin, new_ledger(game), first_score_of(number)};
    }

    /// The new games' outcomes are fetched on the way: all at once, they would wait for each other.
    void make_moves() {
        constexpr int kFetchesPerVector = std::max(kLanes / 8, 1);
        const auto chosen = move_boards(*playing_, begin_);
        const Queue& playing = *playing_;
        const Outcome* fetched = outcomes_.data() + std::exchange(fetched_, admitted_);
        const Outcome* const fetch_end = outcomes_.data() + admitted_;
        for (std::size_t first = begin_; first < kTop; first += kLanes) {
            for (int i = 0; i < kFetchesPerVector; ++i)
                if (fetched < fetch_end) prefetch(*fetched++);
            const LaneGames games = playing.load(first);
            draws_.prepare(first, games[kPosition], relics_of(games));
        }
        while (fetched < fetch_end) prefetch(*fetched++);
        if constexpr (Observer::kWatching) report_moves(chosen);
    }

    HWY_NOINLINE HWY_FLATTEN void play_waves() {
        Queue& playing = *playing_;
        Queue& resting = *resting_;
        const std::size_t begin = begin_;
        for (std::size_t end = kTop; end > begin;) end = play_wave(playing, resting, begin, end);
    }

    /// Returns the end of the games that have another wave. The others rest, from `end` down.
    /// A dead game passes through with no holes, and one that exhausts its wall is refilled with
    /// meaningless pieces. Their ledgers tell them apart later, so nothing branches.
    std::size_t play_wave(Queue& playing, Queue& resting, std::size_t begin, std::size_t end) {
        // The lanes past the last game play as exhausted ones, and are dropped again below.
        playing.fields[kLedger].store(end, hn::Set(kTag, ~Cells{0}));
        draws_.draw<Deposit>(packed_.walls, begin, end);
        std::size_t kept_end = begin;
        std::size_t rest = end - kLanes;
        for (std::size_t first = begin; first < end; first += kLanes) {
            LaneGames games = playing.load(first);
            const Vector holes = draws_.holes(first);
            take_wave(games, holes, draws_.fresh(first), counts(holes));
            if constexpr (Observer::kWatching) report_waves(games, first, end);

            const Vector next_holes = relics_of(games);
            const Selection going_on(has_next_wave(games[kLedger], next_holes));
            for (Vector& field : games) field = going_on(field);
            draws_.prepare(kept_end, games[kPosition], going_on(next_holes));
            playing.store(kept_end, games);
            resting.store(rest, games);
            kept_end += going_on.size();
            rest -= kLanes - going_on.size();
        }
        return kept_end;
    }

    /// Starts every game's next turn, and returns the places of those that have none, lowest first.
    std::span<const Cells> end_turns() {
        Queue& playing = *playing_;
        // The lanes past the last game seem to go on.
        playing.fields[kLedger].store(kTop, hn::Set(kTag, ~kExhausted));
        std::size_t count = 0;
        Vector places = hn::Iota(kTag, begin_);
        for (std::size_t first = begin_; first < kTop; first += kLanes) {
            LaneGames games = playing.load(first);
            results_.store(first, games[kLedger] & hn::Set(kTag, kExhausted | kTurnScore));
            const Selection finishing(hn::Not(has_next_turn(games[kLedger])));
            finished_.store(count, finishing(places));
            count += finishing.size();
            places += hn::Set(kTag, kLanes);
            start_next_turn(games);
            for (const int field : {kLedger, kScoreAddress})
                playing.fields[field].store(first, games[field]);
        }
        return {finished_.data(), count};
    }

    template <class T>
    T& at(std::size_t address) const {
        return *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(outcomes_.data()) + address);
    }

    /// Also those of dead and exhausted turns, which lie past their outcome's count of turns.
    HWY_NOINLINE void store_scores() const {
        const auto addresses =
            std::span(playing_->fields[kScoreAddress]).first(kTop).subspan(begin_);
        const Cells* result = &results_[begin_];
        RUINS_UNROLL(16)
        for (const Cells next : addresses)
            at<std::uint16_t>(std::size_t{next} - kScoreBytes) =
                static_cast<std::uint16_t>(*result++);
    }

    /// Gives each place to a new game, or else to the lowest one, which has been seen to already.
    HWY_NOINLINE HWY_FLATTEN void replace(std::span<const Cells> places) {
        Queue& playing = *playing_;
        const std::size_t games = packed_.games.size();
        std::size_t admitted = admitted_;
        for (const Cells place : places) {
            finish(playing.fields[kScoreAddress][place], results_[place]);
            if (admitted < games)
                playing.put(place, new_game(admitted++));
            else
                playing.put(place, playing.game(begin_++));
        }
        admitted_ = admitted;
    }

    void finish(Cells next_address, Cells result) const {
        auto& outcome = at<Outcome>(next_address - next_address % Cells{sizeof(Outcome)});
        const int begun = turn_of(next_address);
        if (static_cast<int>(result) > 0) {
            outcome.turns = begun;
            outcome.ending = Ending::kTurnLimit;
        } else {
            outcome.turns = begun - 1;
            outcome.ending = result == 0 ? Ending::kDeadTurn : Ending::kWallExhausted;
        }
    }

    static HWY_INLINE Vector relics_of(const LaneGames& games) {
        return relic_cells(Planes<Vector>{games[0], games[1], games[2]});
    }

    void report(std::size_t i, Move move, Cells vanished) const {
        const Cells position = playing_->fields[kPosition][i];
        const std::size_t game = game_of(playing_->fields[kScoreAddress][i]);
        const auto used = static_cast<int>(position - packed_.games[game].wall_begin);
        observer_.record(game, {move, vanished, playing_->board(i), used});
    }

    void report_moves(const ChosenMoves<Vector>& chosen) const {
        Field rank_bits;
        unslice(chosen, rank_bits);
        for (std::size_t i = begin_; i < kTop; ++i)
            if (draws_.holes_of(i) != 0) report(i, move_of_rank(std::countr_zero(rank_bits[i])), 0);
    }

    void report_waves(const LaneGames& games, std::size_t first, std::size_t end) {
        playing_->store(first, games);
        for (std::size_t i = first; i < std::min(first + kLanes, end); ++i)
            if (draws_.holes_of(i) != 0 && (playing_->fields[kLedger][i] & kExhausted) == 0)
                report(i, {}, draws_.holes_of(i));
    }

    std::array<Queue, 2> queues_;
    Draws draws_;
    Field results_{};  // Of each game's last turn: the score, and kExhausted.
    Field finished_{};
    Queue* playing_ = &queues_.front();
    Queue* resting_ = &queues_.back();
    std::size_t begin_ = kTop;  // A round's games are from here up to kTop.
    Packed packed_;
    std::span<Outcome> outcomes_;
    std::size_t admitted_ = 0;
    std::size_t fetched_ = 0;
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
