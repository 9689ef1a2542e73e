// Do all engines agree on every step of a game, and does it keep the laws?
#include "fuzz/targets/support.hpp"

const std::size_t ruins::fuzzing::kMostGames = 1;

void ruins::fuzzing::test_input(std::string_view input) {
    const std::vector<Game> games = leading_games(input);
    if (!gets_full_test(input)) {
        compare_quickly("simd", games, input);
        return;
    }
    if (!compare_engines("reference", games, input) || games.empty()) return;

    // One law for each input: all of them would take many times as long as the comparison.
    const std::uint64_t pick = random_from(input).bits();
    require_law(harness::laws()[pick % harness::laws().size()], games[0], input);
}
