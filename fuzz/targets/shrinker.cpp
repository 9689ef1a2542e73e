// Is a shrunk game no larger, still failing, and still legal? A known mistake makes it fail.
#include "fuzz/games/shrinker.hpp"

#include "fuzz/games/legality.hpp"
#include "fuzz/targets/game_mutation.hpp"
#include "reference/dfs.hpp"

const std::size_t kMostGames = 1;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ruins;
    using namespace ruins::fuzzing;
    const std::string_view input = as_text(data, size);
    const std::vector<Game> games = leading_games(input);
    // Long games are the other targets' business: here each costs thousands of plays.
    if (games.empty() || games[0].turn_limit > harness::kMaxLegalTurns) return 0;
    const Game& game = games[0];

    Random random = random_from(input);
    const auto catalogue = reference::catalogue();
    const auto& mistake = catalogue[random.below(static_cast<int>(catalogue.size()))];
    require(!reference::try_moves(game, mistake.rules()).empty(), "every player tries some move");
    harness::Comparison pair({harness::fastest_engine(), harness::planted(mistake)});
    if (!pair.run(game)) return 0;

    int tries_left = 40;
    const Game shrunk = harness::shrink(
        game, [&](const Game& candidate) { return tries_left-- > 0 && pair.run(candidate); },
        random.one_in(2) ? harness::Polish::kNone : harness::Polish::kLowerPieces);
    require(shrunk == game || harness::is_smaller(shrunk, game), "a shrunk game is no larger");
    require(pair.run(shrunk).has_value(), "a shrunk game still fails");
    require(!harness::is_legal(game) || harness::is_legal(shrunk), "a shrunk game is still legal");
    return 0;
}
