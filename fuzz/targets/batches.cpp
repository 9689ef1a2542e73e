// Does a game play the same among any other games, also through the public interface?
#include <ruins/solver.hpp>

#include "fuzz/targets/support.hpp"

const std::size_t ruins::fuzzing::kMostGames = 8;

void ruins::fuzzing::test_input(std::string_view input) {
    std::vector<Game> games = leading_games(input);
    if (games.empty()) return;

    // Now and then, copies in random order make more games than the widest round holds.
    Random random = random_from(input);
    random.bits();  // The first draw picks the instruction set.
    const int distinct = static_cast<int>(games.size());
    const int total = random.below(random.one_in(16) ? 600 : 40);
    games.reserve(total);
    while (std::ssize(games) < total) games.push_back(games[random.below(distinct)]);
    if (!gets_full_test(input)) {
        compare_quickly("batch", games, input);
        return;
    }
    const harness::Comparison* const compared = compare_engines("scalar", games, input);
    if (!compared) return;

    std::vector<Outcome> outcomes(games.size());
    play(games, outcomes);
    for (std::size_t i = 0; i < games.size(); ++i)
        require(outcomes[i] == compared->outcome(i), "play() of many games agrees with the oracle");
}
