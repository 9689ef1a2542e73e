// libFuzzer's mutation and crossover for the targets whose inputs are games. They stay playable.
#include <ruins/solver.hpp>

#include "fuzz/games/construction.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/shrinker.hpp"
#include "fuzz/targets/support.hpp"

namespace ruins::fuzzing {
namespace {

using Wall = std::vector<Piece>;

Piece any_piece(Random& random) { return static_cast<Piece>(random.between(1, kColours)); }

auto& any_of(auto& items, Random& random) {
    return items[random.below(static_cast<int>(items.size()))];
}

Wall wall_of(const Game& game) { return {game.wall.begin(), game.wall.begin() + game.wall_size}; }

void set_wall(Game& game, const Wall& wall) {
    game.wall_size = std::min(static_cast<int>(wall.size()), kMaxWall);
    std::copy_n(wall.begin(), game.wall_size, game.wall.begin());
}

void change_cell(Game& game, Random& random) {
    any_of(any_of(game.board, random), random) = any_piece(random);
}

void rotate_square(Game& game, Random& random) {
    game.board = detail::to_board(
        detail::rotated(detail::to_bitboard(game.board), random.below(detail::kMoves)));
}

void change_turn_limit(Game& game, Random& random) {
    game.turn_limit = random.between(1, random.one_in(16) ? kMaxTurns : harness::kMaxLegalTurns);
}

void resize_wall(Game& game, Random& random) {
    const int needed = harness::pieces_used(harness::outcome_of(game));
    const int size = random.one_in(2) ? needed + random.between(-1, 1)
                                      : random.between(0, 2 * game.wall_size + 30);
    harness::extend_wall(game, std::min(size, kMaxWall), random);
    game.wall_size = std::clamp(size, 0, kMaxWall);
}

/// Changes the pieces that one wave takes, as a change past the last of them does nothing. A refill
/// of one colour vanishes again, and grows if its neighbours have that colour.
void change_refill(Game& game, Random& random) {
    const auto trace = harness::playthrough_of(game).trace;
    if (trace.empty()) return;
    const detail::Step& step = any_of(trace, random);
    const int count = std::popcount(step.vanished);
    Wall wall = wall_of(game);
    Wall refill(count, any_piece(random));
    if (random.one_in(2)) std::ranges::generate(refill, [&] { return any_piece(random); });
    const int first = step.wall_used - count;
    if (random.one_in(2)) wall.erase(wall.begin() + first, wall.begin() + step.wall_used);
    for (int copies = random.one_in(4) ? random.between(1, 8) : 1; copies > 0; --copies)
        wall.insert(wall.begin() + first, refill.begin(), refill.end());
    set_wall(game, wall);
}

void resume_later(Game& game, Random& random) {
    const std::vector<Game> starts = harness::resumptions(game);
    game = any_of(starts, random);
}

Game fresh_game(Random& random) {
    return harness::Generator(random.bits(), harness::kMix, true)(0);
}

void start_afresh(Game& game, Random& random) { game = fresh_game(random); }

constexpr std::array kMutations{change_cell,  change_cell,   rotate_square, change_turn_limit,
                                resize_wall,  change_refill, change_refill, change_refill,
                                resume_later, start_afresh};

std::vector<Game> games_or_fresh(std::string_view text, Random& random) {
    std::vector<Game> games = leading_games(text);
    if (games.empty()) games.push_back(fresh_game(random));
    return games;
}

/// As many of the games as fit. If none does, the first with as much wall as fits.
std::size_t write(std::span<const Game> games, std::span<std::uint8_t> buffer) {
    std::string text;
    for (Game game : games.first(std::min(games.size(), kMostGames))) {
        while (text.empty() && game.wall_size > 0 && to_text(game).size() > buffer.size())
            game.wall_size /= 2;
        const std::string more = to_text(game);
        if (text.size() + more.size() > buffer.size()) break;
        text += more;
    }
    std::ranges::copy(text, buffer.begin());
    return text.size();
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* out, std::size_t size,
                                               std::size_t room, unsigned seed) {
    Random random(seed);
    std::vector<Game> games = games_or_fresh(as_text(out, size), random);
    if (games.size() < kMostGames && random.one_in(4)) games.push_back(fresh_game(random));
    if (games.size() > 1 && random.one_in(4)) {
        std::swap(any_of(games, random), games.back());
        games.pop_back();
    }
    any_of(kMutations, random)(any_of(games, random), random);
    return write(games, {out, room});
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second,
                                                 std::size_t second_size, std::uint8_t* out,
                                                 std::size_t room, unsigned seed) {
    Random random(seed);
    std::vector<Game> games = games_or_fresh(as_text(first, first_size), random);
    const std::vector<Game> others = games_or_fresh(as_text(second, second_size), random);
    const Game& other = any_of(others, random);
    Game& game = any_of(games, random);
    Wall wall = wall_of(game);
    wall.resize(random.between(0, game.wall_size));
    wall.insert(wall.end(), other.wall.begin() + random.between(0, other.wall_size),
                other.wall.begin() + other.wall_size);
    set_wall(game, wall);
    if (random.one_in(2)) std::copy_n(other.board.begin(), random.below(kSide), game.board.begin());
    games.insert(games.end(), others.begin(), others.end());
    return write(games, {out, room});
}

}  // namespace ruins::fuzzing
