// Do all engines agree on every step of a game?
#include "fuzz/targets/game_mutation.hpp"
#include "solver/engines/engines.hpp"

const std::size_t kMostGames = 1;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ruins;
    using namespace ruins::fuzzing;
    const std::string_view input = as_text(data, size);
    const std::vector<Game> games = leading_games(input);
    const harness::Comparison* const compared = compare_engines("reference", games, input);
    if (!compared || games.empty() || compared->trace(0).empty()) return 0;

    // The generator builds games with these two, outside any engine.
    const detail::Bitboard start = detail::to_bitboard(games[0].board);
    require(
        detail::rotated(start, detail::choose_move(start).rank()) == compared->trace(0)[0].board,
        "choose_move() and rotated() make the oracle's first move");
    return 0;
}
