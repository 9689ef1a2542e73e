// A solution as a contestant might write it, with a switch for each slip. It shares no code with
// the catalogue's engine or with the probes.
#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace ruins::props {

// clang-format off
enum class Slip {
    kNone,
    // The move.
    kHalfTurnMirrors, kThreeQuartersTransposes, kCornerNotMoved, kCentreSwapped, kSkipsLastSquare,
    kSkipsTopSquares, kTrialNotUndone, kTurnsInPlace, kAngleIsTurnNumber, kLastScoringMoveWins,
    kFirstScoringMoveWins, kAppliesAtLastCentre,
    // Relics.
    kScanSkipsFirstLines, kScanSkipsLastLines, kNeverEntersLastRow, kNeverEntersFirstColumn,
    kNeverGoesLeft, kNeverGoesUp, kSizeIsDepth, kNeedsFour, kCountsOneMore, kWrapsAround,
    kStopsAtFirstRelic, kIgnoresSevens, kMarksOtherColours, kNeedsDepthOfThree,
    // The refill.
    kPiecesFall, kWallBackwards, kWallSkipsOne, kWallRestartsEachWave, kTwoWavesAtMost,
    kTopRowNotRefilled, kOnlyLastWaveCounts, kRefillsInSnake,
    // Ties.
    kTieBySum, kTieRowAgainstColumn, kTieAnySmaller, kTieKeepsOldAngle,
    // From turn to turn.
    kScoreAccumulates, kBoardNotKept, kBestNotReset, kWallSkipsEachTurn, kOneTurnTooFew,
    kOneTurnTooMany,
    // The end.
    kDeadTurnPrintsMinusOne, kDeadTurnRepeatsMove, kDeadTurnPrintsNothingAtAll,
};
// clang-format on

class Contestant {
  public:
    static std::string output(Slip slip, std::string_view input) {
        return Contestant(slip, input).play();
    }

  private:
    using enum Slip;
    using Grid = std::vector<std::vector<int>>;
    using Places = std::vector<std::pair<int, int>>;

    struct Move {
        int angle = 1;
        int top = 0;
        int left = 0;
        int value = 0;
    };

    Contestant(Slip slip, std::string_view input) : slip_(slip), grid_(5, std::vector<int>(5)) {
        std::istringstream in{std::string(input)};
        int size = 0;
        in >> turns_ >> size;
        for (auto& row : grid_)
            for (int& piece : row) in >> piece;
        wall_.resize(size);
        for (int& piece : wall_) in >> piece;
    }

    bool has(Slip slip) const { return slip_ == slip; }

    std::pair<int, int> source_of(int i, int j, int angle) const {
        if (has(kCornerNotMoved) && i == 2 && j == 2) return {i, j};
        if (angle == 1) return {2 - j, i};
        if (angle == 2) return {2 - i, has(kHalfTurnMirrors) ? j : 2 - j};
        return {j, has(kThreeQuartersTransposes) ? i : 2 - i};
    }

    Grid turned(const Grid& grid, Move move) const {
        Grid next = grid;
        const Grid& from = has(kTurnsInPlace) ? next : grid;
        if (has(kCentreSwapped)) move.top = move.left;
        for (int i = 0; i < 9; ++i) {
            const auto [y, x] = source_of(i / 3, i % 3, move.angle);
            next[move.top + i / 3][move.left + i % 3] = from[move.top + y][move.left + x];
        }
        return next;
    }

    bool may_enter(int y, int x) const {
        return y >= 0 && y < (has(kNeverEntersLastRow) ? 4 : 5) &&
               x >= (has(kNeverEntersFirstColumn) ? 1 : 0) && x < 5;
    }

    /// Returns the depth of the search.
    int grow(const Grid& grid, int y, int x, Grid& seen, Places& group) const {
        seen[y][x] = 1;
        group.emplace_back(y, x);
        int depth = 0;
        for (const auto& [down, right] : Places{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
            if ((has(kNeverGoesLeft) && right < 0) || (has(kNeverGoesUp) && down < 0)) continue;
            const int row = y + down;
            const int column = has(kWrapsAround) ? (x + right + 5) % 5 : x + right;
            if (!may_enter(row, column) || seen[row][column] != 0) continue;
            if (has(kMarksOtherColours)) seen[row][column] = 1;
            if (grid[row][column] == grid[y][x])
                depth = std::max(depth, grow(grid, row, column, seen, group));
        }
        return depth + 1;
    }

    bool may_start(int y, int x) const {
        if (has(kScanSkipsFirstLines)) return y > 0 && x > 0;
        return !has(kScanSkipsLastLines) || (y < 4 && x < 4);
    }

    int erase_relics(Grid& grid) const {
        Grid seen(5, std::vector<int>(5));
        int value = 0;
        for (int cell = 0; cell < 25 && (value == 0 || !has(kStopsAtFirstRelic)); ++cell) {
            const int y = cell / 5;
            const int x = cell % 5;
            if (seen[y][x] != 0 || !may_start(y, x) || (has(kIgnoresSevens) && grid[y][x] == 7))
                continue;
            Places group;
            const int depth = grow(grid, y, x, seen, group);
            const int size = has(kSizeIsDepth) ? depth : static_cast<int>(group.size());
            if (size < (has(kNeedsFour) ? 4 : 3)) continue;
            if (has(kNeedsDepthOfThree) && depth < 3) continue;
            value += size + static_cast<int>(has(kCountsOneMore));
            for (const auto& [row, column] : group) grid[row][column] = 0;
        }
        return value;
    }

    bool beats(Move move, Move best) const {
        if (move.value == 0 || (has(kFirstScoringMoveWins) && best.value > 0)) return false;
        if (move.value != best.value) return move.value > best.value || has(kLastScoringMoveWins);
        if (has(kTieAnySmaller)) return move.left < best.left || move.top < best.top;
        if (has(kTieKeepsOldAngle)) return move.left < best.left;
        if (has(kTieBySum))
            return move.angle == best.angle && move.top + move.left < best.top + best.left;
        return has(kTieRowAgainstColumn) && move.angle == best.angle && move.top < best.left;
    }

    Move choose(int turn, Move best) const {
        Grid shared = grid_;
        for (int number = 0; number < 27; ++number) {
            Move move{has(kAngleIsTurnNumber) ? 1 + turn % 3 : 1 + number / 9, number % 3,
                      number / 3 % 3};
            if ((has(kSkipsLastSquare) && number % 9 == 8) ||
                (has(kSkipsTopSquares) && move.top == 0))
                continue;
            Grid trial = turned(shared, move);
            if (has(kTrialNotUndone)) shared = trial;
            move.value = erase_relics(trial);
            if (!beats(move, best)) continue;
            if (has(kTieKeepsOldAngle) && move.value == best.value) move.angle = best.angle;
            best = move;
        }
        if (has(kAppliesAtLastCentre)) best.left = 2;
        return best;
    }

    int next_piece() {
        const std::size_t index = used_++ % wall_.size();
        return wall_[has(kWallBackwards) ? wall_.size() - 1 - index : index];
    }

    void refill() {
        if (has(kWallRestartsEachWave)) used_ = 0;
        for (int x = 0; x < 5; ++x) {
            for (int fall = 0; fall < 16 && has(kPiecesFall); ++fall)
                if (const int y = 4 - fall % 4; grid_[y][x] == 0)
                    std::swap(grid_[y][x], grid_[y - 1][x]);
            for (int up = 0; up < (has(kTopRowNotRefilled) ? 4 : 5); ++up)
                if (int& piece = grid_[has(kRefillsInSnake) && x % 2 == 1 ? up : 4 - up][x];
                    piece == 0)
                    piece = next_piece();
        }
        if (has(kWallSkipsOne)) ++used_;
    }

    int play_waves() {
        int score = 0;
        for (int wave = 0; wave < (has(kTwoWavesAtMost) ? 2 : 100); ++wave) {
            const int value = erase_relics(grid_);
            if (value == 0) break;
            score = value + (has(kOnlyLastWaveCounts) ? 0 : score);
            refill();
        }
        return score;
    }

    std::string play() {
        const Grid start = grid_;
        const int turns =
            turns_ - static_cast<int>(has(kOneTurnTooFew)) + static_cast<int>(has(kOneTurnTooMany));
        std::string text;
        Move last;
        for (int turn = 0, total = 0; turn < turns; ++turn) {
            if (has(kBoardNotKept)) grid_ = start;
            const Move best = choose(turn, has(kBestNotReset) ? last : Move{});
            if (best.value == 0 && has(kDeadTurnPrintsNothingAtAll)) return "";
            if (best.value == 0 && !has(kDeadTurnRepeatsMove))
                return text + (has(kDeadTurnPrintsMinusOne) ? "-1" : "");
            if (best.value > 0) last = best;
            grid_ = turned(grid_, last);
            total = play_waves() + (has(kScoreAccumulates) ? total : 0);
            if (total > 0) text += std::to_string(total) + ' ';
            if (has(kWallSkipsEachTurn)) ++used_;
        }
        return text;
    }

    Slip slip_;
    Grid grid_;
    std::vector<int> wall_;
    int turns_ = 0;
    std::size_t used_ = 0;
};

}  // namespace ruins::props
