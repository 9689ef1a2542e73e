// Do all engines agree on every step of a game, and does it keep the laws?
#include "fuzz/targets/game_mutation.hpp"

const std::size_t kMostGames = 1;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ruins;
    using namespace ruins::fuzzing;
    const std::string_view input = as_text(data, size);
    const std::vector<Game> games = leading_games(input);
    if (!compare_engines("reference", games, input) || games.empty()) return 0;

    // One law for each input: all of them would take many times as long as the comparison.
    const std::uint64_t pick = random_from(input).bits();
    require_law(laws()[pick % laws().size()], games[0], input);
    return 0;
}
