// Is a shrunk game no larger, still failing, and still legal? A known mistake makes it fail.
#include "fuzz/base/named.hpp"
#include "fuzz/targets/game_mutation.hpp"

const std::size_t kMostGames = 1;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ruins;
    using namespace ruins::fuzzing;
    const std::string_view input = as_text(data, size);
    const std::vector<Game> games = leading_games(input);
    if (!games.empty())
        require_law(find_named(laws(), "AShrunkGameStillShowsItsMistake", "law"), games[0], input);
    return 0;
}
