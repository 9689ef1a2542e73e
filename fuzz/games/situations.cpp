#include "fuzz/games/situations.hpp"

#include <fmt/format.h>

#include <utility>

#include "fuzz/games/hard_boards.hpp"
#include "fuzz/games/unfold.hpp"
#include "fuzz/subject/walk.hpp"

namespace ruins::harness {
namespace {

using detail::kRight;
using detail::kUp;
using Links = detail::portable::Links<Cells>;

constexpr int kBigWaveCells = 16;
constexpr int kHighScore = 20;
constexpr int kLongChainWaves = 50;
constexpr int kRingCells = 8;
constexpr int kSnakeCells = 15;
constexpr int kFewColourCount = 3;

/// The lower left cells of 2×2 squares of one colour.
Cells blocks(const Links& links) { return links.up & links.right & links.up >> kRight; }

/// Whether eight equal pieces surround a different one.
bool has_ring(const Links& links) {
    const Cells three_tall = links.up & links.up >> kUp;
    const Cells three_wide = links.right & links.right >> kRight;
    const Cells frames = three_tall & three_tall >> 2 * kRight & three_wide & three_wide >> 2 * kUp;
    return (frames & ~blocks(links)) != 0;
}

/// Whether a long relic is a single line of cells.
bool has_snake(const Links& links, Cells relics) {
    const Cells ends = relics & ~detail::portable::linked_twice(links);
    for (const int end : Members{ends}) {
        Cells body = 0;
        Cells head = only(end);
        int length = 0;
        for (; head != 0 && (head & (head - 1)) == 0; ++length) {
            body |= head;
            head = detail::portable::spread(head, links) & ~body;
        }
        const bool reached_other_end = head == 0;
        if (reached_other_end && length >= kSnakeCells) return true;
    }
    return false;
}

void add_tie(Situations& reached, const Bitboard& board) {
    if (reached[kTieSettled] && reached[kTieSettled + 1] && reached[kTieSettled + 2]) return;
    const TieLevel level = tie_level(detail::choose_move(board));
    if (level != TieLevel::kNoTie) reached.set(kTieSettled + static_cast<int>(level));
}

void add_move(Situations& reached, const Moment& move, int rank, int score) {
    reached[kMoveWins + rank] = reached[kMoveOfThree + score - 3] = true;
    add_tie(reached, move.board);
    if (score < kBigWaveCells || relic_cells(move.board) != 0) return;
    if (score >= largest_score(rank)) reached.set(kLargestMove + rank);
    const Contest contest = contest_on(move.board);
    if (contest.rival_score >= kHighScore && contest.lead() <= 1)
        reached.set((contest.lead() == 1 ? kFirstHighRival : kFirstHighTie) +
                    (move.turn > 1 ? 1 : 0));
}

void add_wave(Situations& reached, const Bitboard& board, Cells vanished, int size, int number) {
    if (number == kLongChainWaves) reached.set(kLongChain);
    const Cells squares = blocks({vanished & vanished >> kUp, vanished & vanished >> kRight});
    if (size < kRingCells && (squares == 0 || reached[kBlock])) return;
    const Links links = detail::portable::equal_neighbours(board);
    if (blocks(links) != 0) reached.set(kBlock);
    if (has_ring(links)) reached.set(kRing);
    if (size < kSnakeCells) return;
    // The cells of a block are no part of a snake.
    const Cells left_halves = blocks(links) | blocks(links) << kUp;
    if (!reached[kSnake] &&
        size - count_cells(left_halves | left_halves << kRight) >= kSnakeCells &&
        has_snake(links, vanished))
        reached.set(kSnake);
    if (size >= kBigWaveCells) reached.set(number == 1 ? kBigMove : kBigWave);
    if (size == detail::kCells) reached.set(kWholeBoardWave);
}

bool has_few_colours(const Game& game, const Bitboard& board) {
    unsigned seen = 0;
    for (int piece = 1; piece <= kColours; ++piece)
        seen |= unsigned{cells_holding(board, piece) != 0} << piece;
    if (count_cells(seen) > kFewColourCount) return false;
    for (const Piece piece : game.wall_pieces()) seen |= 1U << piece;
    return count_cells(seen) <= kFewColourCount;
}

void add_ending(Situations& reached, const Game& game, const Outcome& outcome) {
    const int last_turn = outcome.turns + 1;
    if (outcome.ending == Ending::kDeadTurn && last_turn <= kMaxLegalTurns)
        reached.set(last_turn == 1 ? kDeadTurnOne : kDeadTurnTwo + last_turn - 2);
    reached[kExhaustedWall] = outcome.ending == Ending::kWallExhausted;
    reached[kWallUsedUp] = game.wall_size > 0 && pieces_used(outcome) == game.wall_size;
    reached[kLongestWallUsedUp] = reached[kWallUsedUp] && game.wall_size == kMaxLegalWall;
}

}  // namespace

TieLevel tie_level(detail::Choice choice) {
    const std::uint32_t others = choice.best & (choice.best - 1);
    if (choice.score == 0 || others == 0) return TieLevel::kNoTie;
    const detail::Move winner = detail::move_of_rank(choice.rank());
    const detail::Move rival = detail::move_of_rank(std::countr_zero(others));
    if (winner.quarter_turns != rival.quarter_turns) return TieLevel::kAngle;
    return winner.column != rival.column ? TieLevel::kColumn : TieLevel::kRow;
}

Situations situations_in(const Game& game, const Outcome& outcome, const detail::Trace& trace) {
    Situations reached;
    const Bitboard board = detail::to_bitboard(game.board);
    reached[kStartingRelic] = relic_cells(board) != 0;
    reached[kFewColours] = has_few_colours(game, board);
    reached[kSmallestGame] = game.turn_limit == 1 && game.wall_size == kMinLegalWall;
    Moment move;
    int rank = 0;
    int wall_used = 0;
    walk(board, trace, [&](const Moment& now, const detail::Step& step) {
        if (step.is_move()) {
            move = now;
            rank = rank_of(step.move);
            return;
        }
        const int size = step.wall_used - std::exchange(wall_used, step.wall_used);
        if (now.wave == 1) add_move(reached, move, rank, size);
        add_wave(reached, now.board, step.vanished, size, now.wave);
    });
    add_ending(reached, game, outcome);
    return reached;
}

void count_in(Census& census, const Situations& reached) {
    constexpr std::size_t kWordBits = 64;
    for (std::size_t first = 0; first < reached.size(); first += kWordBits)
        for (const int bit : Members{(reached >> first & Situations(~0ULL)).to_ullong()})
            ++census[first + bit];
}

std::string situation_name(int situation) {
    constexpr std::array kLevels{"angle", "column", "row"};
    constexpr std::array<const char*, kSituations - kBigMove> kNames{"first wave of 16 or more",
                                                                     "later wave of 16 or more",
                                                                     "wave of all 25 cells",
                                                                     "turn of 50 waves or more",
                                                                     "wall used to its last piece",
                                                                     "all 300 wall pieces used",
                                                                     "three colours or fewer",
                                                                     "K = 1 with M = 10",
                                                                     "ring",
                                                                     "snake",
                                                                     "block",
                                                                     "20+ beaten by 1, turn 1",
                                                                     "20+ beaten by 1, later",
                                                                     "tie at 20+, turn 1",
                                                                     "tie at 20+, later",
                                                                     "relic at the start",
                                                                     "dead turn 1",
                                                                     "wall exhausted"};
    if (situation < kMoveWins) return fmt::format("tie settled by {}", kLevels[situation]);
    if (situation >= kBigMove) return kNames[situation - kBigMove];
    const bool largest = situation >= kLargestMove;
    if (!largest && situation >= kMoveOfThree)
        return fmt::format("best move of {}", situation - kMoveOfThree + 3);
    if (!largest && situation >= kDeadTurnTwo)
        return fmt::format("dead turn {}", situation - kDeadTurnTwo + 2);
    const detail::Move move =
        detail::move_of_rank(situation - (largest ? kLargestMove : kMoveWins));
    return fmt::format("({},{}) by {}° wins{}", move.row + 1, move.column + 1,
                       90 * move.quarter_turns, largest ? " with its largest" : "");
}

}  // namespace ruins::harness
