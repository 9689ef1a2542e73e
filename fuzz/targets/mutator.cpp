// libFuzzer's mutation and crossover for the targets whose inputs are games. They stay playable.
#include <ruins/solver.hpp>

#include "fuzz/games/generator.hpp"
#include "fuzz/games/variations.hpp"
#include "fuzz/targets/support.hpp"

namespace ruins::fuzzing {
namespace {

auto& any_of(auto& items, Random& random) {
    return items[random.below(static_cast<int>(items.size()))];
}

Game fresh_game(Random& random) {
    static const harness::Generator generator(random.bits(), harness::kMix, true);
    return generator(random.bits());
}

std::vector<Game> games_or_fresh(std::string_view text, Random& random) {
    is_mutating = true;
    std::vector<Game> games = leading_games(text);
    if (games.empty()) games.push_back(fresh_game(random));
    return games;
}

/// As many of the games as fit. If none does, the first with as much wall as fits.
std::size_t write(std::span<const Game> games, std::span<std::uint8_t> buffer) {
    std::string text;
    for (Game game : games.first(std::min(games.size(), kMostGames))) {
        std::string more = to_text(game);
        for (; text.empty() && game.wall_size > 0 && more.size() > buffer.size();
             more = to_text(game))
            game.wall_size /= 2;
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
    if (games.size() < kMostGames && random.one_in(4))
        games.push_back(random.one_in(2) ? fresh_game(random) : games.back());
    if (games.size() > 1 && random.one_in(4)) {
        std::swap(any_of(games, random), games.back());
        games.pop_back();
    }
    Game& game = any_of(games, random);
    // Small changes seldom reach what the builder steers to.
    if (random.one_in(2))
        game = fresh_game(random);
    else
        harness::vary(game, random);
    return write(games, {out, room});
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second,
                                                 std::size_t second_size, std::uint8_t* out,
                                                 std::size_t room, unsigned seed) {
    Random random(seed);
    // libFuzzer asks for this as often as for a mutation, and takes 0 as a refusal.
    if (!random.one_in(4)) return 0;
    std::vector<Game> games = games_or_fresh(as_text(first, first_size), random);
    const std::vector<Game> others = games_or_fresh(as_text(second, second_size), random);
    const Game& other = any_of(others, random);
    Game& game = any_of(games, random);
    game.wall_size = random.between(0, game.wall_size);
    for (const Piece piece : other.wall_pieces().subspan(random.between(0, other.wall_size)))
        if (game.wall_size < kMaxWall) game.wall[game.wall_size++] = piece;
    if (random.one_in(2)) std::copy_n(other.board.begin(), random.below(kSide), game.board.begin());
    games.insert(games.end(), others.begin(), others.end());
    return write(games, {out, room});
}

}  // namespace ruins::fuzzing
