// Do all engines agree on every step of a game?
#include "fuzz/targets/game_mutation.hpp"

const std::size_t kMostGames = 1;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ruins::fuzzing;
    const std::string_view input = as_text(data, size);
    compare_engines("reference", leading_games(input), input);
    return 0;
}
