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
enum Field { kPosition = kPlanes, kWallEnd, kTurnBegin, kScore, kLastScore, kFields };

/// kScore says which game it is and in which turn, by the offset of that score in the outcomes.
constexpr Cells kScoreBytes = sizeof(Outcome::scores[0]);

constexpr Cells score_offset(std::size_t game, int turn) {
    return game * sizeof(Outcome) + offsetof(Outcome, scores) + turn * kScoreBytes;
}

constexpr std::size_t game_of(Cells offset) { return offset / sizeof(Outcome); }

using Group = std::array<Vector, kFields>;

struct Queue {
    std::array<Column, kFields> fields{};
    int size = 0;

    Bitboard board(int i) const { return {fields[0][i], fields[1][i], fields[2][i]}; }

    HWY_INLINE Planes<Vector> boards(int first) const {
        return {fields[0].load(first), fields[1].load(first), fields[2].load(first)};
    }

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
    RUINS_UNROLL(32)
    for (int row = 0; row < kLaneBits; ++row) column.store(row * kLanes, matrix[row]);
}

HWY_NOINLINE void slice_plane(const Column& column, int plane, SlicedBoard<Vector>& board) {
    BitMatrix matrix;
    RUINS_UNROLL(32)
    for (int row = 0; row < kLaneBits; ++row) matrix[row] = column.load(row * kLanes);
    transpose(matrix);
    RUINS_UNROLL(32)
    for (int cell = 0; cell < kCells; ++cell) board[cell][plane] = matrix[cell];
}

HWY_NOINLINE void unslice_plane(const SlicedCells<Vector>& cells, Column& column) {
    BitMatrix matrix;
    RUINS_UNROLL(32)
    for (int row = 0; row < kLaneBits; ++row)
        matrix[row] = row < kCells ? cells[row] : hn::Zero(kTag);
    store_transposed(matrix, column);
}

/// Makes the best move in every game, and returns the games that chose each rank.
HWY_NOINLINE std::array<Vector, kMoves> make_best_moves(Queue& queue) {
    SlicedBoard<Vector> board;
    for (int plane = 0; plane < kPlanes; ++plane) slice_plane(queue.fields[plane], plane, board);
    const auto chosen = choose_moves(board);
    RUINS_UNROLL(1)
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
            prefetch(game, packed_.walls, outcomes_[admitted_]);
            auto& fields = playing_.fields;
            for (int plane = 0; plane < kPlanes; ++plane) fields[plane][size] = game.board[plane];
            fields[kPosition][size] = fields[kTurnBegin][size] = game.wall_begin;
            fields[kWallEnd][size] = game.wall_end;
            fields[kScore][size] = score_offset(admitted_, 0);
            fields[kLastScore][size] = score_offset(admitted_, game.turn_limit - 1);
        }
        playing_.size = size;
        return size > 0;
    }

    void make_moves() {
        const auto chosen = make_best_moves(playing_);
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
            Group group = playing_.load(first);
            const Vector holes = holes_.load(first);
            for (int plane = 0; plane < kPlanes; ++plane)
                group[plane] = hn::AndNot(holes, group[plane]) | fresh_[plane].load(first);
            group[kPosition] += counts(holes);
            if constexpr (Observer::kWatching) report_waves(group, first);

            const auto next_holes = relic_cells<Vector>({group[0], group[1], group[2]});
            const LaneSet stopping = bits_of(
                hn::Or(next_holes == hn::Zero(kTag), exceeds(group[kPosition], group[kWallEnd])));
            const LaneSet present = first_lanes(size - first);
            const Selection going_on(present & ~stopping);
            holes_.store(playing, going_on(next_holes));
            playing = playing_.put(playing, group, going_on);
            resting = resting_.put(resting, group, Selection(present & stopping));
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
            Group group = resting_.load(first);
            const Mask scored = hn::AndNot(exceeds(group[kPosition], group[kWallEnd]),
                                           exceeds(group[kPosition], group[kTurnBegin]));
            const LaneSet going_on =
                bits_of(hn::And(scored, exceeds(group[kLastScore], group[kScore])));
            const LaneSet present = first_lanes(size - first);
            group[kScore] += hn::Set(kTag, kScoreBytes);
            group[kTurnBegin] = group[kPosition];
            playing = playing_.put(playing, group, Selection(present & going_on));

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
            *reinterpret_cast<std::uint16_t*>(bytes + fields[kScore][i]) =
                static_cast<std::uint16_t>(fields[kPosition][i] - fields[kTurnBegin][i]);
    }

    void finish(int i) const {
        const auto& fields = resting_.fields;
        const std::size_t game = game_of(fields[kScore][i]);
        Outcome& outcome = outcomes_[game];
        outcome.turns = static_cast<int>((fields[kScore][i] - score_offset(game, 0)) / kScoreBytes);
        if (fields[kPosition][i] == fields[kTurnBegin][i]) {
            outcome.ending = Ending::kDeadTurn;
        } else if (fields[kPosition][i] > fields[kWallEnd][i]) {
            outcome.ending = Ending::kWallExhausted;
        } else {
            outcome.ending = Ending::kTurnLimit;
            ++outcome.turns;
        }
    }

    void report(int i, Move move, Cells vanished) const {
        const Cells position = playing_.fields[kPosition][i];
        const std::size_t game = game_of(playing_.fields[kScore][i]);
        const auto used = static_cast<int>(position - packed_.games[game].wall_begin);
        observer_.record(game, {move, vanished, playing_.board(i), used});
    }

    void report_moves(const std::array<Vector, kMoves>& chosen) const {
        BitMatrix matrix;
        for (int row = 0; row < kLaneBits; ++row)
            matrix[row] = row < kMoves ? chosen[row] : hn::Zero(kTag);
        Column rank_bits;
        store_transposed(matrix, rank_bits);
        for (int i = 0; i < playing_.size; ++i) {
            if (holes_[i] == 0) continue;
            report(i, move_of_rank(std::countr_zero(rank_bits[i])), 0);
        }
    }

    void report_waves(const Group& group, int first) {
        auto& fields = playing_.fields;
        for (int field = 0; field <= kPosition; ++field) fields[field].store(first, group[field]);
        for (int i = first; i < std::min(first + kLanes, playing_.size); ++i)
            if (holes_[i] != 0 && fields[kPosition][i] <= fields[kWallEnd][i])
                report(i, {}, holes_[i]);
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
