// Games travel between two queues, one lane each. A round is one turn for all of them:
//
//   admit -> playing -> make_moves -> play_wave -> resting -> end_turns -> playing, or finished
//                                      ^-----'
//
// Moves are chosen bit-sliced. Waves are not, as games differ too much in how many they have:
// each wave keeps only the games that have another, so no vector runs half empty for long.
#include "solver/deposit.hpp"
#include "solver/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/batch.cpp"
#include <hwy/foreach_target.h>

#include "solver/lanes-inl.hpp"
#include "solver/sliced-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {
namespace {

/// The games in a round: one for each bit of a vector.
constexpr int kWidth = kLaneBits * kLanes;

/// One number for each game in a queue, and room for a whole vector stored at its end.
struct alignas(Vector) Column : std::array<Cells, kWidth + kLanes> {
    Vector load(int first) const { return hn::Load(kTag, data() + first); }
    void store(int first, Vector values) { hn::StoreU(values, kTag, data() + first); }
};

/// What a game carries with it, after the three planes of its board.
enum Field { kPosition = kPlanes, kWallEnd, kTurnBegin, kTurn, kTurnLimit, kGame, kFields };

using Group = std::array<Vector, kFields>;

struct Queue {
    std::array<Column, kFields> fields{};
    int size = 0;

    Bitboard board(int i) const { return {fields[0][i], fields[1][i], fields[2][i]}; }

    HWY_INLINE Group load(int first) const {
        Group group;
        for (int field = 0; field < kFields; ++field) group[field] = fields[field].load(first);
        return group;
    }

    /// Puts the `kept` games of `group` from `end` on, and returns the new end.
    HWY_INLINE int put(int end, const Group& group, const Selection& kept) {
        for (int field = 0; field < kFields; ++field) fields[field].store(end, kept(group[field]));
        return end + kept.size();
    }
};

/// Positions stay below 2^31, and a signed comparison is one instruction on every target.
HWY_INLINE Mask exceeds(Vector a, Vector b) {
    const hn::RebindToSigned<Tag> tag;
    return hn::RebindMask(kTag, hn::BitCast(tag, a) > hn::BitCast(tag, b));
}

HWY_INLINE void store_transposed(BitMatrix& matrix, Column& column) {
    transpose(matrix);
    HWY_UNROLL(32)
    for (int row = 0; row < kLaneBits; ++row) column.store(row * kLanes, matrix[row]);
}

HWY_NOINLINE void slice_plane(const Column& column, int plane, SlicedBoard<Vector>& board) {
    BitMatrix matrix;
    HWY_UNROLL(32)
    for (int row = 0; row < kLaneBits; ++row) matrix[row] = column.load(row * kLanes);
    transpose(matrix);
    HWY_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) board[cell][plane] = matrix[cell];
}

HWY_NOINLINE void unslice_plane(const SlicedCells<Vector>& cells, Column& column) {
    BitMatrix matrix;
    HWY_UNROLL(32)
    for (int row = 0; row < kLaneBits; ++row)
        matrix[row] = row < kCells ? cells[row] : hn::Zero(kTag);
    store_transposed(matrix, column);
}

/// Makes the best move in every game, and returns the games that chose each rank.
HWY_NOINLINE std::array<Vector, kMoves> make_best_moves(Queue& queue) {
    SlicedBoard<Vector> board;
    for (int plane = 0; plane < kPlanes; ++plane) slice_plane(queue.fields[plane], plane, board);
    const auto chosen = choose_moves(board);
    HWY_UNROLL(1)
    for (int plane = 0; plane < kPlanes; ++plane)
        unslice_plane(moved_plane(board, plane, chosen), queue.fields[plane]);
    return chosen;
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
            auto& fields = playing_.fields;
            for (int plane = 0; plane < kPlanes; ++plane) fields[plane][size] = game.board[plane];
            fields[kPosition][size] = fields[kTurnBegin][size] = game.wall_begin;
            fields[kWallEnd][size] = game.wall_end;
            fields[kTurn][size] = 0;
            fields[kTurnLimit][size] = game.turn_limit;
            fields[kGame][size] = static_cast<Cells>(admitted_);
        }
        playing_.size = size;
        return size > 0;
    }

    void make_moves() {
        const auto chosen = make_best_moves(playing_);
        for (int first = 0; first < playing_.size; first += kLanes) {
            const Group group = playing_.load(first);
            holes_.store(first, relic_cells<Vector>({group[0], group[1], group[2]}));
        }
        if constexpr (Observer::kWatching) report_moves(chosen);
    }

    /// A dead game passes through with no holes, and one that exhausts its wall is refilled with
    /// meaningless pieces. Both then rest, and end_turns tells them apart, so nothing branches.
    HWY_FLATTEN void play_wave() {
        const int size = playing_.size;
        const WallStreams walls = packed_.walls;
        for (int i = 0; i < size; ++i) {
            const Cells holes = holes_[i];
            const Planes<Cells> pieces = walls.pieces_from(playing_.fields[kPosition][i]);
            for (int plane = 0; plane < kPlanes; ++plane)
                fresh_[plane][i] = Deposit::deposit(pieces[plane], holes);
        }

        int still_playing = 0;
        int resting = resting_.size;
        for (int first = 0; first < size; first += kLanes) {
            Group group = playing_.load(first);
            const Vector holes = holes_.load(first);
            for (int plane = 0; plane < kPlanes; ++plane)
                group[plane] = hn::AndNot(holes, group[plane]) | fresh_[plane].load(first);
            group[kPosition] += hn::PopulationCount(holes);
            if constexpr (Observer::kWatching) report_waves(group, first);

            const Vector next_holes = relic_cells<Vector>({group[0], group[1], group[2]});
            const Mask present = hn::FirstN(kTag, size - first);
            const Mask stops =
                hn::Or(next_holes == hn::Zero(kTag), exceeds(group[kPosition], group[kWallEnd]));
            const Selection goes_on(hn::AndNot(stops, present));
            holes_.store(still_playing, goes_on(next_holes));
            still_playing = playing_.put(still_playing, group, goes_on);
            resting = resting_.put(resting, group, Selection(hn::And(stops, present)));
        }
        playing_.size = still_playing;
        resting_.size = resting;
    }

    void end_turns() {
        const int size = std::exchange(resting_.size, 0);
        const auto& fields = resting_.fields;
        Outcome* const outcomes = outcomes_.data();
        for (int i = 0; i < size; ++i)
            outcomes[fields[kGame][i]].scores[fields[kTurn][i]] =
                static_cast<std::uint16_t>(fields[kPosition][i] - fields[kTurnBegin][i]);

        int playing = 0;
        int finished = 0;
        for (int first = 0; first < size; first += kLanes) {
            Group group = resting_.load(first);
            const Mask scored = hn::AndNot(exceeds(group[kPosition], group[kWallEnd]),
                                           exceeds(group[kPosition], group[kTurnBegin]));
            group[kTurn] += hn::Set(kTag, 1);
            group[kTurnBegin] = group[kPosition];
            const Mask present = hn::FirstN(kTag, size - first);
            const Mask goes_on = hn::And(scored, exceeds(group[kTurnLimit], group[kTurn]));
            playing = playing_.put(playing, group, Selection(hn::And(goes_on, present)));

            const Selection ends(hn::AndNot(goes_on, present));
            finished_.store(finished, ends(hn::Iota(kTag, first)));
            finished += ends.size();
        }
        playing_.size = playing;
        for (int i = 0; i < finished; ++i) finish(static_cast<int>(finished_[i]));
    }

    void finish(int i) {
        const auto& fields = resting_.fields;
        Outcome& outcome = outcomes_[fields[kGame][i]];
        const bool dead = fields[kPosition][i] == fields[kTurnBegin][i];
        const bool exhausted = fields[kPosition][i] > fields[kWallEnd][i];
        outcome.turns = static_cast<int>(fields[kTurn][i]) + (dead || exhausted ? 0 : 1);
        outcome.ending = dead ? Ending::kDeadTurn : Ending::kTurnLimit;
        if (exhausted) outcome.ending = Ending::kWallExhausted;
    }

    void report(int i, Move move, Cells vanished, const Bitboard& board, Cells position) const {
        const Cells game = playing_.fields[kGame][i];
        const auto used = static_cast<int>(position - packed_.games[game].wall_begin);
        observer_.record(game, {move, vanished, board, used});
    }

    void report_moves(const std::array<Vector, kMoves>& chosen) const {
        BitMatrix matrix;
        for (int row = 0; row < kLaneBits; ++row)
            matrix[row] = row < kMoves ? chosen[row] : hn::Zero(kTag);
        Column rank_bits;
        store_transposed(matrix, rank_bits);
        for (int i = 0; i < playing_.size; ++i) {
            if (holes_[i] == 0) continue;
            report(i, move_of_rank(std::countr_zero(rank_bits[i])), 0, playing_.board(i),
                   playing_.fields[kPosition][i]);
        }
    }

    void report_waves(const Group& group, int first) const {
        std::array<std::array<Cells, kLanes>, kFields> lanes;
        for (int field = 0; field < kFields; ++field)
            hn::StoreU(group[field], kTag, lanes[field].data());
        for (int lane = 0; lane < std::min(kLanes, playing_.size - first); ++lane) {
            const Cells holes = holes_[first + lane];
            if (holes == 0 || lanes[kPosition][lane] > lanes[kWallEnd][lane]) continue;
            report(first + lane, {}, holes, {lanes[0][lane], lanes[1][lane], lanes[2][lane]},
                   lanes[kPosition][lane]);
        }
    }

    Queue playing_;
    Queue resting_;
    Column holes_{};          // Of each playing game.
    Planes<Column> fresh_{};  // The pieces that fill those holes.
    Column finished_{};       // Places in resting_.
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

void play_batch(const Packed& packed, const Results& results, const Target& target) {
    compiled_for(target, HWY_DISPATCH_TABLE(play_sliced))(packed, results, target.pdep);
}

}  // namespace ruins::detail
#endif
