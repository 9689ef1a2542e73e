#include "fuzz/games/summits.hpp"

#include <map>
#include <numeric>
#include <utility>

#include "summits_text.hpp"

namespace ruins::harness {
namespace {

struct Summit {
    Bitboard board;
    Contest contest;
};

using Summits = std::vector<Summit>;

/// Boards with a close second move, from the highest second move down.
struct Contests {
    std::map<int, Summits, std::greater<>> by_rival_score;
    std::array<Summits, detail::kMoves> by_winner;
};

struct Range {
    std::array<Summits, detail::kCells + 1> by_score;
    std::array<Summits, detail::kMoves> largest;
    Contests rivals;
    Contests ties;
};

Range read_range() {
    Summits all;
    for (std::string_view text = kSummitsText; !text.empty();
         text.remove_prefix(detail::kCells + 1)) {
        Board board{};
        for (int i = 0; i < detail::kCells; ++i) board[i / kSide][i % kSide] = text[i] - '0';
        for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
            const Bitboard image = reflected(detail::to_bitboard(board), symmetry);
            all.push_back({image, contest_on(image)});
        }
    }
    std::ranges::sort(all, {},
                      [](const Summit& s) { return std::pair(-s.contest.rival_score, s.board); });
    Range range;
    for (const Summit& summit : all) {
        const Contest& contest = summit.contest;
        range.by_score.at(contest.score).push_back(summit);
        Summits& largest = range.largest.at(contest.winner);
        if (!largest.empty() && largest[0].contest.score < contest.score) largest.clear();
        if (largest.empty() || largest[0].contest.score == contest.score) largest.push_back(summit);
        Contests& close = contest.lead() == 0 ? range.ties : range.rivals;
        close.by_rival_score[contest.rival_score].push_back(summit);
        if (contest.lead() <= 1) close.by_winner.at(contest.winner).push_back(summit);
    }
    return range;
}

const Range& range() {
    static const Range read = read_range();
    return read;
}

const Summit& stored_for(Goal goal, Random& random) {
    const auto any_of = [&](const Summits& list, int draws) -> const Summit& {
        int place = static_cast<int>(list.size()) - 1;
        while (draws-- > 0) place = random.below(place + 1);
        return list.at(place);
    };
    if (goal == Goal::kSize) return any_of(range().by_score[random.between(3, detail::kCells)], 1);
    if (goal == Goal::kLargest) return any_of(range().largest[random.below(detail::kMoves)], 2);
    const Contests& close = goal == Goal::kTie ? range().ties : range().rivals;
    // The last move never wins a tie.
    const Summits& won = close.by_winner[random.below(detail::kMoves)];
    if (random.one_in(2) && !won.empty()) return any_of(won, 3);
    constexpr int kTopLevels = 7;
    const int level = random.below(std::min<int>(kTopLevels, close.by_rival_score.size()));
    return any_of(std::next(close.by_rival_score.begin(), level)->second, 1);
}

Bitboard recoloured(const Bitboard& board, Random& random) {
    std::array<int, kColours> names{};
    std::iota(names.begin(), names.end(), 1);
    Bitboard result{};
    for (int piece = kColours; piece >= 1; --piece) {
        std::swap(names[piece - 1], names[random.below(piece)]);
        result = painted(result, cells_holding(board, piece), names[piece - 1]);
    }
    return result;
}

}  // namespace

Contest contest_on(const Bitboard& board) {
    detail::MoveScoreList keys = detail::scores_of_moves(board);
    for (int rank = 0; rank < detail::kMoves; ++rank)
        keys[rank] = keys[rank] << detail::kScoreShift | detail::tie_bonus(rank);
    const auto take_best = [&] {
        int best = 0;
        for (const int key : keys) best = std::max(best, key);
        keys[detail::rank_of_key(best)] = 0;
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

Bitboard summit_for(Goal goal, Random& random) {
    constexpr int kSteps = 3;
    const Summit& summit = stored_for(goal, random);
    return climb(recoloured(summit.board, random), random, kSteps, [&](const Bitboard& board) {
        const Contest now = contest_on(board);
        return now.winner == summit.contest.winner && now.score == summit.contest.score &&
               now.lead() == summit.contest.lead();
    });
}

int largest_score(int rank) { return range().largest[rank].at(0).contest.score; }

}  // namespace ruins::harness
