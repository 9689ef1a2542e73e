// This is the yardstick for every speed ratio, so it is never tuned and never slowed. Each function
// names its counterpart in the published C solution. What is added is the test for the wall's end
// and the reporting of steps.
#include "reference/reference.hpp"

#include <optional>

namespace ruins::reference {
namespace {

/// Cells are numbered 1 to 5. The border of zeros around them stands in for bounds checks.
constexpr int kPadded = 10;
constexpr int kHole = 0;
using Grid = std::array<std::array<int, kPadded>, kPadded>;

struct Cell {
    int row;
    int column;
};

using CellQueue = std::array<Cell, kPadded * kPadded>;

constexpr std::array<Cell, 4> kDirections{{{0, -1}, {-1, 0}, {0, 1}, {1, 0}}};

/// copyMap
void copy_grid(Grid& to, const Grid& from) {
    for (int row = 0; row < kPadded; ++row)
        for (int column = 0; column < kPadded; ++column) to[row][column] = from[row][column];
}

/// rotate
void quarter_turn(Grid& grid, int top, int left) {
    Grid before{};
    copy_grid(before, grid);
    for (int down = 0; down < 3; ++down)
        for (int across = 0; across < 3; ++across)
            grid[top + down][left + across] = before[top + 2 - across][left + down];
}

/// bfsCount
int measure_group(const Grid& grid, Grid& seen, Cell start) {
    CellQueue queue{};
    int head = 0;
    int tail = 0;
    queue[tail++] = start;
    seen[start.row][start.column] = 1;
    const int piece = grid[start.row][start.column];
    int size = 1;
    while (head < tail) {
        const Cell from = queue[head++];
        for (const Cell direction : kDirections) {
            const Cell to{from.row + direction.row, from.column + direction.column};
            if (seen[to.row][to.column] != 0 || grid[to.row][to.column] != piece) continue;
            queue[tail++] = to;
            seen[to.row][to.column] = 1;
            ++size;
        }
    }
    return size;
}

/// bfsDelete
void erase_group(Grid& grid, Cell start) {
    CellQueue queue{};
    Grid seen{};
    int head = 0;
    int tail = 0;
    queue[tail++] = start;
    const int piece = grid[start.row][start.column];
    grid[start.row][start.column] = kHole;
    while (head < tail) {
        const Cell from = queue[head++];
        for (const Cell direction : kDirections) {
            const Cell to{from.row + direction.row, from.column + direction.column};
            if (seen[to.row][to.column] != 0 || grid[to.row][to.column] != piece) continue;
            queue[tail++] = to;
            seen[to.row][to.column] = 1;
            grid[to.row][to.column] = kHole;
        }
    }
}

/// getItem
int collect_relics(Grid& grid) {
    Grid seen{};
    int collected = 0;
    for (int row = 1; row <= kSide; ++row) {
        for (int column = 1; column <= kSide; ++column) {
            if (seen[row][column] != 0) continue;
            const int size = measure_group(grid, seen, {row, column});
            if (size < 3) continue;
            collected += size;
            erase_group(grid, {row, column});
        }
    }
    return collected;
}

detail::Bitboard snapshot(const Grid& grid) {
    Board board{};
    for (int row = 0; row < kSide; ++row)
        for (int column = 0; column < kSide; ++column)
            board[row][column] = static_cast<Piece>(grid[row + 1][column + 1]);
    return detail::to_bitboard(board);
}

detail::Cells holes_of(const Grid& grid) {
    detail::Cells holes = 0;
    for (int row = 0; row < kSide; ++row)
        for (int column = 0; column < kSide; ++column)
            if (grid[row + 1][column + 1] == kHole) holes |= detail::cell_at(row, column);
    return holes;
}

template <class Observer>
class Playthrough {
  public:
    /// input
    Playthrough(const Game& game, std::size_t index, Observer observer)
        : game_(game), index_(index), observer_(observer) {
        for (int row = 1; row <= kSide; ++row)
            for (int column = 1; column <= kSide; ++column)
                grid_[row][column] = game.board[row - 1][column - 1];
    }

    /// main
    Ending play(Outcome& outcome) {
        for (outcome.turns = 0; outcome.turns < game_.turn_limit; ++outcome.turns) {
            const std::optional<int> score = play_turn();
            if (!score) return Ending::kWallExhausted;
            if (*score == 0) return Ending::kDeadTurn;
            outcome.scores[outcome.turns] = static_cast<std::uint16_t>(*score);
        }
        return Ending::kTurnLimit;
    }

  private:
    /// setItem. False if the wall runs out.
    bool refill(Grid& grid) {
        detail::Cells holes = 0;
        if constexpr (Observer::kWatching) holes = holes_of(grid);
        for (int column = 1; column <= kSide; ++column) {
            for (int row = kSide; row >= 1; --row) {
                if (grid[row][column] != kHole) continue;
                if (wall_used_ == game_.wall_size) return false;
                grid[row][column] = game_.wall[wall_used_++];
            }
        }
        if constexpr (Observer::kWatching)
            observer_.record(index_, {{}, holes, snapshot(grid), wall_used_});
        return true;
    }

    /// simulate. The turn's score, or nothing if the wall runs out.
    std::optional<int> play_turn() {
        Grid best{};
        int best_collected = 0;
        detail::Move best_move;
        for (int angle = 1; angle <= 3; ++angle) {
            for (int left = 1; left <= 3; ++left) {
                for (int top = 1; top <= 3; ++top) {
                    Grid trial{};
                    turn_copy(trial, angle, top, left);
                    const int collected = collect_relics(trial);
                    if (collected <= best_collected) continue;
                    best_collected = collected;
                    copy_grid(best, trial);
                    // A corner counted from 1 has the numbers of its centre counted from 0.
                    best_move = detail::Move::of(angle, top, left);
                }
            }
        }
        if (best_collected == 0) return 0;
        if constexpr (Observer::kWatching) report_move(best_move);

        int score = 0;
        for (int collected = best_collected; collected != 0; collected = collect_relics(best)) {
            score += collected;
            if (!refill(best)) return std::nullopt;
        }
        copy_grid(grid_, best);
        return score;
    }

    void turn_copy(Grid& copy, int angle, int top, int left) const {
        copy_grid(copy, grid_);
        for (int turned = 0; turned < angle; ++turned) quarter_turn(copy, top, left);
    }

    /// The winning trial has lost its relics already, so the move is made once more.
    void report_move(detail::Move move) const {
        Grid moved{};
        turn_copy(moved, move.quarter_turns, move.row, move.column);
        observer_.record(index_, {move, 0, snapshot(moved), wall_used_});
    }

    const Game& game_;
    std::size_t index_;
    Observer observer_;
    Grid grid_{};
    int wall_used_ = 0;
};

template <class Observer>
void play_each(std::span<const Game> games, std::span<Outcome> outcomes, Observer observer) {
    for (std::size_t i = 0; i < games.size(); ++i)
        outcomes[i].ending = Playthrough(games[i], i, observer).play(outcomes[i]);
}

}  // namespace

void play_reference(std::span<const Game> games, const detail::Results& results) {
    if (results.traces.empty())
        play_each(games, results.outcomes, detail::Unobserved{});
    else
        play_each(games, results.outcomes, detail::Recorder{results.traces});
}

}  // namespace ruins::reference
