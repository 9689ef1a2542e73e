#include "fuzz/games/built_in.hpp"

#include <ruins/solver.hpp>

#include "built_in_text.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/games/shrinker.hpp"
#include "solver/text.hpp"
#include "stored_text.hpp"

namespace ruins::harness {
namespace {

void add_leading_games(std::vector<Game>& games, std::string_view text) {
    for (Game game; const auto parsed = detail::parse_clean(text, game); games.push_back(game))
        text.remove_prefix(parsed->length);
}

}  // namespace

std::vector<Game> built_in_games() {
    std::vector<Game> games;
    add_leading_games(games, kBuiltInText);
    return games;
}

std::vector<Game> stored_games() {
    std::vector<Game> games = built_in_games();
    const std::string_view text = kStoredText;
    // A newline opens each file.
    for (std::size_t at = 0; at < text.size(); at = text.find('#', at) + 1)
        add_leading_games(games, text.substr(at + 1));
    return games;
}

std::vector<Game> made_legal(std::vector<Game> games) {
    const auto is_illegal = [](const Game& game) { return !keeps_promises(game, play(game)); };
    for (Game& game : games) {
        if (!is_illegal(game)) continue;
        game = with_wall_size(game, kMaxLegalWall);
        game.turn_limit = std::min(game.turn_limit, kMaxLegalTurns);
    }
    std::erase_if(games, is_illegal);
    return games;
}

}  // namespace ruins::harness
