#include "fuzz/games/hard_boards.hpp"

#include <map>
#include <utility>

#include "fuzz/games/ways.hpp"
#include "hard_boards_text.hpp"

namespace ruins::harness {
namespace {

struct HardBoard {
    Bitboard board;
    Contest contest;
};

using HardBoards = std::vector<HardBoard>;

/// Boards with a close second move, from the highest second move down.
struct Contests {
    std::map<int, HardBoards, std::greater<>> by_rival_score;
    std::array<HardBoards, detail::kMoves> by_winner;
};

struct Range {
    std::array<HardBoards, detail::kCells + 1> by_score;
    std::array<HardBoards, detail::kMoves> largest;
    Contests rivals;
    Contests ties;
};

Range read_range() {
    HardBoards all;
    for (std::string_view text = kHardBoardsText; !text.empty();
         text.remove_prefix(detail::kCells + 1)) {
        const Bitboard board = detail::to_bitboard(board_of(text));
        for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
            const Bitboard image = reflected(board, symmetry);
            all.push_back({image, contest_on(image)});
        }
    }
    std::ranges::sort(
        all, {}, [](const HardBoard& s) { return std::pair(-s.contest.rival_score, s.board); });
    Range range;
    for (const HardBoard& hard_board : all) {
        const Contest& contest = hard_board.contest;
        range.by_score.at(contest.score).push_back(hard_board);
        HardBoards& largest = range.largest.at(contest.winner);
        if (!largest.empty() && largest[0].contest.score < contest.score) largest.clear();
        if (largest.empty() || largest[0].contest.score == contest.score)
            largest.push_back(hard_board);
        Contests& close = contest.lead() == 0 ? range.ties : range.rivals;
        close.by_rival_score[contest.rival_score].push_back(hard_board);
        if (contest.lead() <= 1) close.by_winner.at(contest.winner).push_back(hard_board);
    }
    return range;
}

const Range& range() {
    static const Range read = read_range();
    return read;
}

const HardBoard& stored_for(Goal goal, Random& random) {
    const auto any_of = [&](const HardBoards& list, int draws) -> const HardBoard& {
        int place = static_cast<int>(list.size()) - 1;
        while (draws-- > 0) place = random.below(place + 1);
        return list.at(place);
    };
    if (goal == Goal::kSize) return any_of(range().by_score[random.between(3, detail::kCells)], 1);
    if (goal == Goal::kLargest) return any_of(range().largest[random.below(detail::kMoves)], 2);
    const Contests& close = goal == Goal::kTie ? range().ties : range().rivals;
    // The last move never wins a tie.
    const HardBoards& won = close.by_winner[random.below(detail::kMoves)];
    if (random.one_in(2) && !won.empty()) return any_of(won, 3);
    constexpr int kTopLevels = 7;
    const int level = random.below(std::min<int>(kTopLevels, close.by_rival_score.size()));
    return any_of(std::next(close.by_rival_score.begin(), level)->second, 1);
}

Bitboard recoloured(const Bitboard& board, Random& random) {
    const Palette names = Palette::of_size(kColours, random);
    Bitboard result{};
    for (int piece = 1; piece <= kColours; ++piece)
        result = painted(result, cells_holding(board, piece), names[piece]);
    return result;
}

}  // namespace

Contest contest_on(const Bitboard& board) {
    detail::PerMove<int> keys = detail::keys_of_moves(board);
    const auto take_best = [&] {
        int best = 0;
        for (const int key : keys) best = std::max(best, key);
        keys[detail::slot_of_key(best)] = 0;
        return best;
    };
    const int winner = take_best();
    const int rival = take_best();
    return {detail::rank_of_key(winner), winner >> detail::kScoreShift, detail::rank_of_key(rival),
            rival >> detail::kScoreShift};
}

Bitboard reflected(const Bitboard& board, int symmetry) {
    Board pieces = detail::to_board(board);
    if ((symmetry & 1) != 0) std::ranges::reverse(pieces);
    if ((symmetry & 2) != 0) std::ranges::for_each(pieces, std::ranges::reverse);
    for (int row = 0; row < kSide && (symmetry & 4) != 0; ++row)
        for (int column = 0; column < row; ++column)
            std::swap(pieces[row][column], pieces[column][row]);
    return detail::to_bitboard(pieces);
}

Bitboard hard_board_for(Goal goal, Random& random) {
    constexpr int kSteps = 3;
    const HardBoard& hard_board = stored_for(goal, random);
    return hill_climb(
        recoloured(hard_board.board, random), random, kSteps, [&](const Bitboard& board) {
            const Contest now = contest_on(board);
            return now.winner == hard_board.contest.winner &&
                   now.score == hard_board.contest.score && now.lead() == hard_board.contest.lead();
        });
}

int largest_score(int rank) { return range().largest[rank].at(0).contest.score; }

}  // namespace ruins::harness
