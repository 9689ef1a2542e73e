// Is a shrunk game no larger, still failing, and still legal? A known mistake makes it fail.
#include "fuzz/base/errors.hpp"
#include "fuzz/targets/support.hpp"

const std::size_t ruins::fuzzing::kMostGames = 1;

void ruins::fuzzing::test_input(std::string_view input) {
    const std::vector<Game> games = leading_games(input);
    if (!games.empty())
        require_law(find_named(harness::laws(), "AShrunkGameStillShowsItsMistake", "law"), games[0],
                    input);
}
