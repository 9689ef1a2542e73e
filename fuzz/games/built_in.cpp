#include "fuzz/games/built_in.hpp"

#include "built_in_text.hpp"
#include "solver/text.hpp"

namespace ruins::harness {

std::vector<Game> built_in_games() {
    std::vector<Game> games;
    std::string_view text = kBuiltInText;
    while (!text.empty())
        text.remove_prefix(detail::parse_clean(text, games.emplace_back()).value().length);
    return games;
}

}  // namespace ruins::harness
