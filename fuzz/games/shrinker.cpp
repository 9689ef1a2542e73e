#include "fuzz/games/shrinker.hpp"

#include <numeric>

#include "fuzz/games/construction.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {
namespace {

using Games = std::vector<Game>;

Game without_wall_run(Game game, int first, int count) {
    const auto wall = std::span(game.wall).first(game.wall_size);
    std::shift_left(wall.begin() + first, wall.end(), count);
    game.wall_size -= count;
    return game;
}

/// A wrong move often shows only a turn or two later, so short games from every turn are tried.
Games restarts(const Game& game) {
    const Games starts = resumptions(game);
    Games games;
    for (const int turn_limit : {1, 2, 3, game.turn_limit - 1, game.turn_limit}) {
        for (Game start : starts) {
            if (turn_limit < 1 || turn_limit > start.turn_limit) continue;
            start.turn_limit = turn_limit;
            const int used = pieces_used(outcome_of(start));
            games.push_back(with_wall_size(start, used));
            games.push_back(with_wall_size(start, std::max(used, kMinLegalWall)));
            games.push_back(with_wall_size(start, std::max(start.wall_size, kMinLegalWall)));
        }
    }
    games.insert(games.end(), starts.begin(), starts.end());
    return games;
}

Games shorter_walls(const Game& game) {
    Games games;
    for (int count = game.wall_size; count > 0; count /= 2)
        games.push_back(with_wall_size(game, game.wall_size - count));
    // Taking out a whole wave's pieces often leaves the rest of a chain as it was.
    for (const Step& step : playthrough_of(game).trace) {
        const int count = std::popcount(step.vanished);
        if (count > 0) games.push_back(without_wall_run(game, step.wall_used - count, count));
    }
    for (int first = 0; first < game.wall_size; ++first)
        games.push_back(without_wall_run(game, first, 1));
    return games;
}

Games lower_pieces(const Game& game) {
    Games games;
    const auto lower = [&](auto piece_of) {
        for (Game changed = game; --piece_of(changed) > 0;) games.push_back(changed);
    };
    for (int cell = 0; cell < kSide * kSide; ++cell)
        lower([&](Game& g) -> Piece& { return g.board[cell / kSide][cell % kSide]; });
    // Low pieces are only easier to read, which a long wall never is.
    for (int i = 0; i < std::min(game.wall_size, 2 * kMinLegalWall); ++i)
        lower([&](Game& g) -> Piece& { return g.wall[i]; });
    return games;
}

constexpr std::array kPasses{restarts, shorter_walls, lower_pieces};

int sum_of_pieces(const Game& game) {
    int sum = std::accumulate(game.wall.begin(), game.wall.begin() + game.wall_size, 0);
    for (const auto& row : game.board) sum = std::accumulate(row.begin(), row.end(), sum);
    return sum;
}

}  // namespace

bool is_smaller(const Game& a, const Game& b) {
    const auto size = [](const Game& game) {
        return std::tuple(game.wall_size, game.turn_limit, sum_of_pieces(game));
    };
    return size(a) < size(b);
}

Game with_wall_size(Game game, int size) {
    for (int i = game.wall_size; i < size; ++i) game.wall[i] = static_cast<Piece>(1 + i % kColours);
    game.wall_size = size;
    return game;
}

Games resumptions(const Game& game, Subject& engine) {
    const Playthrough played = playthrough_of(game, engine);
    Games games{game};
    for (std::size_t i = 1; i <= played.trace.size(); ++i) {
        const int turns_done = static_cast<int>(games.size());
        if (turns_done > played.outcome.turns || turns_done == game.turn_limit) break;
        if (i < played.trace.size() && !played.trace[i].is_move()) continue;
        const Step& last = played.trace[i - 1];
        Game rest = without_wall_run(game, 0, last.wall_used);
        rest.board = detail::to_board(last.board);
        rest.turn_limit -= turns_done;
        games.push_back(rest);
    }
    return games;
}

std::optional<Game> legal_stand_in(const Game& game, const std::function<bool(const Game&)>& fails,
                                   const Stop& stop) {
    constexpr std::size_t kRelatives = 400;
    constexpr std::size_t kStrangers = 1000;
    const Games starts = resumptions(game);
    const Generator generator(0);
    Random random(0);
    const auto relative = [&](std::size_t number) {
        Game changed = starts[number % starts.size()];
        changed.turn_limit = 1 + random.below(kMaxLegalTurns);
        changed.wall_size = std::min(changed.wall_size, kMaxLegalWall);
        if (random.one_in(2)) changed.wall_size = random.below(changed.wall_size + 1);
        extend_wall(changed, kMaxLegalWall, random);
        return changed;
    };
    for (std::size_t i = 0; i < kRelatives + kStrangers && !stop.requested(); ++i) {
        const Game candidate = i < kRelatives ? relative(i) : generator(i);
        if (is_legal(candidate) && fails(candidate)) return candidate;
    }
    return std::nullopt;
}

Game shrink(Game game, const std::function<bool(const Game&)>& fails, Polish polish,
            const Stop& stop) {
    const bool legal = is_legal(game);
    int tries_left = 5000;
    const auto improves = [&](const Game& candidate) {
        return is_smaller(candidate, game) && tries_left-- > 0 && !stop.requested() &&
               (!legal || is_legal(candidate)) && fails(candidate);
    };
    for (bool shrunk = true; shrunk;) {
        shrunk = false;
        for (const auto pass : kPasses) {
            if (pass == lower_pieces && polish == Polish::kNone) continue;
            // After a success the pass goes on from the same place, not from its start.
            Games candidates = pass(game);
            for (std::size_t i = 0; i < candidates.size(); ++i) {
                while (i < candidates.size() && improves(candidates[i])) {
                    game = candidates[i];
                    candidates = pass(game);
                    shrunk = true;
                }
            }
        }
    }
    return game;
}

}  // namespace ruins::harness
