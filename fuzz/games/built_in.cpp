#include "fuzz/games/built_in.hpp"

#include "built_in_text.hpp"
#include "fuzz/reader/reader.hpp"

namespace ruins::judge {

const std::vector<Game>& built_in_games() {
    static const std::vector<Game> games =
        harness::read_all(harness::games_in(kBuiltInText, [](const std::string&) {}));
    return games;
}

}  // namespace ruins::judge
