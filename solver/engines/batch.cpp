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
#include "solver/circuit/quiet-inl.hpp"
#include "solver/engines/lanes-inl.hpp"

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
enum Field { kPosition = kPlanes, kLedger, kScore, kFields };

/// kLedger holds three counts, as every field is copied twice in every wave. From its lowest bit:
/// the turn's score, the turns after this one, and the wall left, which goes below 0 if it runs
/// out.
constexpr int kTurnsLeftShift = 11;
constexpr int kWallLeftShift = 20;
constexpr Cells kTurnScore = (1U << kTurnsLeftShift) - 1;
constexpr Cells kTurnsLeft = (1U << kWallLeftShift) - 1 - kTurnScore;
constexpr Cells kExhausted = 1U << 31;
static_assert(kMaxWall + kCells <= kTurnScore && kMaxWall < kExhausted >> kWallLeftShift &&
              kMaxTurns <= kTurnsLeft >> kTurnsLeftShift);

constexpr Cells new_ledger(const PackedGame& game) {
    const Cells wall_size = game.wall_end - game.wall_begin;
    return wall_size << kWallLeftShift | (game.turn_limit - 1) << kTurnsLeftShift;
}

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

HWY_INLINE Mask is_negative(Vector values) {
    const hn::RebindToSigned<Tag> tag;
    return hn::RebindMask(kTag, hn::BitCast(tag, values) < hn::Zero(tag));
}

HWY_INLINE Mask is_positive(Vector values, Cells part) {
    const hn::RebindToSigned<Tag> tag;
    return hn::RebindMask(kTag, hn::BitCast(tag, values & hn::Set(kTag, part)) > hn::Zero(tag));
}

HWY_NOINLINE HWY_FLATTEN void slice_plane(const Column& column, int plane,
                                          SlicedBoard<Vector>& board) {
    transpose([&](int row) { return column.load(row * kLanes); },
              [&](int cell, Vector slice) {
                  if (cell < kCells) board[cell][plane] = slice;
              });
}

template <std::size_t kCount>
HWY_NOINLINE HWY_FLATTEN void unslice(const std::array<Vector, kCount>& slices, Column& column) {
    transpose([&](std::size_t bit) { return bit < kCount ? slices[bit] : hn::Zero(kTag); },
              [&](int row, Vector words) { column.store(row * kLanes, words); });
}

HWY_NOINLINE void score_moves(const SlicedBoard<Vector>& board, MoveScores<Vector>& scores) {
    EqualPairs<Vector> equal;
    compare_pairs(board, equal);
    // Only the first turn of a game that is not legal can begin with a relic.
    if (hn::AllTrue(kTag, with_relic(equal) == hn::Zero(kTag)))
        score_quiet_board(equal, scores);
    else
        score_any_board(equal, scores);
}

HWY_NOINLINE ChosenMoves<Vector> make_best_moves(Queue& queue) {
    // What is left in the empty places may hold a relic, and a chessboard holds none.
    constexpr Cells kChessboard = 0x55555555;
    std::fill(&queue.fields[0][queue.size], &queue.fields[0][kWidth], kChessboard);

    SlicedBoard<Vector> board;
    for (int plane = 0; plane < kPlanes; ++plane) slice_plane(queue.fields[plane], plane, board);
    MoveScores<Vector> scores;
    score_moves(board, scores);
    const ChosenMoves<Vector> chosen = best_moves(scores);
    const SlicedMove<Vector> move = split_moves(chosen);
    RUINS_UNROLL(1)
    for (int plane = 0; plane < kPlanes; ++plane)
        unslice(moved_plane(board, plane, move), queue.fields[plane]);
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
            fields[kPosition][size] = game.wall_begin;
            fields[kLedger][size] = new_ledger(game);
            fields[kScore][size] = score_offset(admitted_, 0);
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
            const Vector taken = counts(holes);
            group[kPosition] += taken;
            group[kLedger] += taken - hn::ShiftLeft<kWallLeftShift>(taken);
            if constexpr (Observer::kWatching) report_waves(group, first);

            const auto next_holes = relic_cells<Vector>({group[0], group[1], group[2]});
            const LaneSet stopping =
                bits_of(hn::Or(next_holes == hn::Zero(kTag), is_negative(group[kLedger])));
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
            const LaneSet going_on =
                bits_of(hn::And(is_positive(group[kLedger], kExhausted | kTurnScore),
                                is_positive(group[kLedger], kTurnsLeft)));
            const LaneSet present = first_lanes(size - first);
            group[kScore] += hn::Set(kTag, kScoreBytes);
            group[kLedger] &= hn::Set(kTag, ~kTurnScore);
            group[kLedger] -= hn::Set(kTag, 1U << kTurnsLeftShift);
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
                static_cast<std::uint16_t>(fields[kLedger][i] & kTurnScore);
    }

    void finish(int i) const {
        const auto& fields = resting_.fields;
        const std::size_t game = game_of(fields[kScore][i]);
        Outcome& outcome = outcomes_[game];
        outcome.turns = static_cast<int>((fields[kScore][i] - score_offset(game, 0)) / kScoreBytes);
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
        const std::size_t game = game_of(playing_.fields[kScore][i]);
        const auto used = static_cast<int>(position - packed_.games[game].wall_begin);
        observer_.record(game, {move, vanished, playing_.board(i), used});
    }

    void report_moves(const ChosenMoves<Vector>& chosen) const {
        Column rank_bits;
        unslice(chosen, rank_bits);
        for (int i = 0; i < playing_.size; ++i) {
            if (holes_[i] == 0) continue;
            report(i, move_of_rank(std::countr_zero(rank_bits[i])), 0);
        }
    }

    void report_waves(const Group& group, int first) {
        auto& fields = playing_.fields;
        for (int field = 0; field <= kLedger; ++field) fields[field].store(first, group[field]);
        for (int i = first; i < std::min(first + kLanes, playing_.size); ++i)
            if (holes_[i] != 0 && (fields[kLedger][i] & kExhausted) == 0) report(i, {}, holes_[i]);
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
