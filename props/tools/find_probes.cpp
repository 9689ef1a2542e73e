// Finds the games with which `ruins check` tests each stage. The search has fixed seeds, so it
// always finds the same ones.
//
//     ruins-find-probes > fuzz/check/probes.txt
#include <fmt/ranges.h>

#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "fuzz/check/probes.hpp"
#include "fuzz/games/situations.hpp"
#include "fuzz/games/unfold.hpp"

namespace ruins::check {
namespace {

using detail::kAllCells;
using detail::kMoves;
using detail::kSquares;
using detail::rectangle;
using detail::rotated;
using harness::around;
using harness::Bitboard;
using harness::Cells;
using harness::count_cells;
using harness::Members;
using harness::relics_on;
using Games = std::vector<Game>;

/// What touches a probe's relics has at most this many colours, which leaves three for its wall.
constexpr int kNearColours = 4;

int one_of(Cells cells, Random& random) {
    for (int skipped = random.below(count_cells(cells)); skipped > 0; --skipped) cells &= cells - 1;
    return std::countr_zero(cells);
}

Cells random_shape(int size, Random& random) {
    Cells shape = detail::only(one_of(kAllCells, random));
    while (count_cells(shape) < size) shape |= detail::only(one_of(around(shape), random));
    return shape;
}

/// The moves that would be the one best way to `relic` and `second`, if the board held nothing
/// else. Those pieces alone often let two moves tie, which no choice of the others can mend.
std::uint32_t ways_to(Cells relic, Cells second) {
    const auto score = [](const Bitboard& board) {
        return count_cells(relics_on(board) & (board[0] | board[1]));
    };
    std::uint32_t ranks = 0;
    for (int rank = 0; rank < kMoves; ++rank) {
        const Bitboard start = before_move({relic, second, 0}, rank);
        bool is_best = score(start) == 0;
        for (int other = 0; other < kMoves && is_best; ++other)
            is_best = other == rank || score(rotated(start, other)) < count_cells(relic | second);
        ranks |= static_cast<std::uint32_t>(is_best) << rank;
    }
    return ranks;
}

/// A game whose one best move is among `ranks`, and makes `relic`, and `second` in another colour.
/// Nothing unless it finds one with at least `twins` twins.
std::optional<Game> lone_move(Cells relic, Cells second, int twins, Random& random,
                              std::uint32_t ranks = ~0U) {
    constexpr int kMostWaysSought = 4;
    const std::uint32_t ways = ways_to(relic, second);
    if ((ways & ranks) == 0 || std::popcount(ways) <= twins) return std::nullopt;
    const int rank = one_of(ways & ranks, random);
    std::uint32_t sought = 1U << rank;
    while (sought != ways && std::popcount(sought) < kMostWaysSought)
        sought |= 1U << one_of(ways, random);

    const Cells relics = relic | second;
    const int shift = random.below(kColours);
    const auto paint = [&](const Bitboard& board, Cells cells, int colour) {
        return harness::painted(board, cells, 1 + (colour + shift) % kColours);
    };
    const auto redrawn = [&](const Bitboard& board, int cell) {
        const bool is_near = detail::holds(around(relics), cell);
        return paint(board, detail::only(cell), random.below(is_near ? kNearColours : kColours));
    };
    const auto flaws = [&](const Bitboard& board) {
        int count = count_cells(relics_on(board) ^ relics);
        for (const int way : Members{sought}) {
            const Bitboard start = before_move(board, way);
            count += count_cells(relics_on(start)) +
                     std::popcount(detail::choose_move(start).best ^ 1U << way);
        }
        return count;
    };
    Bitboard after = paint(paint({}, relic, 0), second, 1);
    for (const int cell : Members{kAllCells & ~relics}) after = redrawn(after, cell);
    int left = flaws(after);
    for (int step = 0; step < 500 && left > 0; ++step) {
        const Bitboard changed = redrawn(after, one_of(kAllCells & ~relics, random));
        if (const int now = flaws(changed); now <= left)
            std::tie(after, left) = std::pair(changed, now);
    }
    if (left > 0) return std::nullopt;
    return without_later_waves({.board = detail::to_board(before_move(after, rank))});
}

/// The first game that `attempt` gives.
Game first_of(auto attempt) {
    for (;;)
        if (const std::optional<Game> game = attempt()) return *game;
}

Game with_relic(Random& random, auto shape) {
    return first_of([&] { return lone_move(shape(), 0, 0, random); });
}

Game with_two_relics(Random& random, bool same_colour) {
    return first_of([&]() -> std::optional<Game> {
        const Cells a = random_shape(3, random);
        const Cells b = random_shape(3, random);
        if (((same_colour ? a | around(a) : a) & b) != 0) return std::nullopt;
        return lone_move(same_colour ? a | b : a, same_colour ? 0 : b, 1, random);
    });
}

Game with_random_wall(Game game, Random& random) {
    game.wall_size = 0;
    harness::extend_wall(game, kProbeWall, random);
    return game;
}

Games move_probes(Random& random) {
    Games games(kMoves);
    for (int rank = 0; rank < kMoves; ++rank)
        games[rank] =
            first_of([&] { return lone_move(random_shape(3, random), 0, 2, random, 1U << rank); });
    return games;
}

Games relic_probes(Random& random) {
    Games games;
    const auto add = [&](Cells shape) {
        games.push_back(with_relic(random, [=] { return shape; }));
    };
    const auto add_anywhere = [&](Cells shape_at_top_left, int side) {
        games.push_back(with_relic(random, [&] {
            const Cells moved_down = shape_at_top_left >> random.between(0, kSide - side);
            return moved_down << detail::kRight * random.between(0, kSide - side);
        }));
    };
    const Cells block = rectangle(0, 0, 2, 2);
    for (const int edge : {0, kSide - 1}) {
        for (int start = 0; start < 3; ++start) {
            add(rectangle(edge, start, 1, 3));
            add(rectangle(start, edge, 3, 1));
        }
        for (const int other_edge : {0, kSide - 1}) {
            const Cells corner = detail::cell_at(edge, other_edge);
            add(corner | around(corner));
        }
    }
    for (const int missing : Members{block}) add_anywhere(block & ~detail::only(missing), 2);
    add_anywhere(block, 2);
    add_anywhere(block | detail::cell_at(2, 1), 3);
    add_anywhere(rectangle(0, 0, 1, 3) | detail::cell_at(1, 1), 3);
    add_anywhere(rectangle(0, 0, 3, 1) | detail::cell_at(1, 1), 3);
    for (const int size : {4, 4, 5, 5, 6})
        games.push_back(with_relic(random, [&] { return random_shape(size, random); }));
    for (int i = 0; i < 5; ++i) games.push_back(with_two_relics(random, i < 2));
    return games;
}

/// What the first turn would score after each move.
std::array<int, kMoves> turn_scores(const Game& game) {
    std::array<int, kMoves> scores{};
    for (int rank = 0; rank < kMoves; ++rank) scores[rank] = Chain(game, rank).score;
    return scores;
}

Games wave_probes(Random& random) {
    const std::vector<std::vector<int>> kinds{{3, 3}, {6, 3}, {3, 3}, {3, 3, 3}, {6, 6}};
    Games games;
    for (int i = 0; i < 20; ++i) {
        const std::vector<int>& wanted = kinds[i % kinds.size()];
        games.push_back(first_of([&]() -> std::optional<Game> {
            const Game plain = wanted[0] == 3
                                   ? with_relic(random, [&] { return random_shape(3, random); })
                                   : with_two_relics(random, false);
            for (int tries = 0; tries < 300; ++tries) {
                const Game game = with_random_wall(plain, random);
                const Chain chain(game, first_choice(game).rank());
                // To choose by the whole turn's score must do no harm on this level.
                const auto is_as_good = [&](int score) { return score >= chain.score; };
                if (wave_sizes(game) == wanted &&
                    std::ranges::count_if(turn_scores(game), is_as_good) == 1)
                    return game;
            }
            return std::nullopt;
        }));
    }
    return games;
}

/// A game of one short turn, for which `wanted(game, choice)` holds.
Game one_turn(Random& random, auto wanted) {
    return first_of([&]() -> std::optional<Game> {
        const Game game =
            with_random_wall({.board = detail::to_board(harness::quiet_board(random))}, random);
        const detail::Choice choice = first_choice(game);
        const bool fits =
            choice.score > 0 && Chain(game, choice.rank()).score <= harness::kMinLegalWall;
        return fits && wanted(game, choice) ? std::optional(game) : std::nullopt;
    });
}

Games choice_probes(Random& random) {
    Games games(12);
    for (std::size_t i = 0; i < games.size(); ++i) {
        games[i] = one_turn(random, [&](const Game& game, detail::Choice choice) {
            if (!std::has_single_bit(choice.best)) return false;
            const auto scores = turn_scores(game);
            const auto* const best = scores.data() + choice.rank();
            const auto is_scoring = [](int score) { return score > 0; };
            // In every other one, a lesser first wave leads to a better turn.
            return std::ranges::count(scores, *best) == 1 &&
                   std::any_of(scores.data(), best, is_scoring) &&
                   std::any_of(best + 1, scores.data() + kMoves, is_scoring) &&
                   (std::ranges::max(scores) > *best) == (i % 2 == 0);
        });
    }
    return games;
}

Games tie_probes(int count, Random& random) {
    Games games(count);
    std::map<std::tuple<harness::TieLevel, int, int>, int> uses;
    for (int i = 0; i < count; ++i) {
        const auto level = static_cast<harness::TieLevel>(i % 3);
        int repeats = 0;
        games[i] = one_turn(random, [&](const Game& game, detail::Choice choice) {
            if (harness::tie_level(choice) != level) return false;
            std::set<int> scores;
            for (const int rank : Members{choice.best})
                if (!scores.insert(Chain(game, rank).score).second) return false;
            // In half of them a lesser criterion favours the rival.
            const int second = std::countr_zero(choice.best & (choice.best - 1));
            const detail::Move winner = detail::move_of_rank(choice.rank());
            const detail::Move rival = detail::move_of_rank(second);
            const bool by_column = level == harness::TieLevel::kAngle && i % 4 < 2;
            const bool tempts = by_column ? rival.column < winner.column : rival.row < winner.row;
            if (*scores.rbegin() > kProbeWall / 4 ||
                (level != harness::TieLevel::kRow && tempts != (i % 2 == 0)))
                return false;
            // Some pairs of squares tie far more often than others, and must not crowd them out.
            int& used = uses[{level, choice.rank() % kSquares, second % kSquares}];
            if (used > repeats++ / 12) return false;
            ++used;
            return true;
        });
    }
    return games;
}

/// `turns` turns without a tie, and then a dead one if `turn_limit` leaves room for it.
Game without_ties(int turns, int turn_limit, Random& random) {
    const auto has_one_best = [](const Bitboard& board) {
        const detail::Choice choice = detail::choose_move(board);
        return choice.score > 0 && std::has_single_bit(choice.best);
    };
    const auto steer = [&](const harness::Wave& wave) {
        const auto draw = [&] { return harness::scattered(wave.board, wave.holes, random); };
        return harness::first_that(40, draw, [&](const Bitboard& board) {
            if (relics_on(board) != 0) return wave.number == 1 && random.one_in(3);
            return wave.turn < turns ? has_one_best(board)
                                     : turns == turn_limit || detail::choose_move(board).score == 0;
        });
    };
    return first_of([&]() -> std::optional<Game> {
        Game game;
        const Bitboard start = harness::quiet_board(random);
        if (!has_one_best(start) || harness::unfold(game, start, turn_limit, steer) != turns ||
            game.turn_limit != turn_limit)
            return std::nullopt;
        Bitboard board = start;
        for (int turn = 0, position = 0; turn < turns; ++turn) {
            if (!has_one_best(board)) return std::nullopt;
            const Chain chain(board, detail::choose_move(board).rank(), game, position);
            board = chain.board;
            position += chain.score;
        }
        harness::extend_wall(game, game.wall_size + kProbeWall, random);
        return game;
    });
}

Games turn_probes(Random& random) {
    Games games;
    for (const int turns : {2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4, 5, 6, 7})
        games.push_back(without_ties(turns, turns, random));
    return games;
}

Games stop_probes(Random& random) {
    Games games(12);
    for (int i = 0; i < std::ssize(games); ++i)
        games[i] = without_ties(1 + i / 8, 3 + i / 8 + i % 4, random);
    return games;
}

void print_group(std::string_view name, const Games& games) {
    for (const Game& game : games) {
        fmt::print("{} {} ", name, game.turn_limit);
        for (const auto& row : game.board) fmt::print("{}", fmt::join(row, ""));
        fmt::print(" {}\n", fmt::join(game.wall_pieces(), ""));
    }
}

}  // namespace
}  // namespace ruins::check

int main() try {
    using namespace ruins::check;
    ruins::Random random(1);
    print_group("moves", move_probes(random));
    print_group("relics", relic_probes(random));
    print_group("waves", wave_probes(random));
    print_group("choice", choice_probes(random));
    print_group("ties", tie_probes(24, random));
    print_group("turns", turn_probes(random));
    print_group("stop", stop_probes(random));
    ruins::Random other(2);
    print_group("more-ties", tie_probes(72, other));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
