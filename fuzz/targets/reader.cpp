// Do any bytes give playable games or a clear error, the same however they arrive?
#include "fuzz/reader/reader.hpp"

#include <ruins/solver.hpp>

#include "fuzz/base/errors.hpp"
#include "fuzz/targets/support.hpp"
#include "solver/bitboard/playable.hpp"
#include "solver/text.hpp"

namespace {

using namespace ruins;
using fuzzing::require;

struct Reading {
    std::vector<Game> games;
    std::string error;

    bool operator==(const Reading&) const = default;
};

Reading read_in_blocks(std::string_view input, std::size_t block_size) {
    harness::GameReader reader = harness::games_in(input, [](const std::string&) {}, block_size);
    Reading reading;
    try {
        for (Game game; reader.next(game);) reading.games.push_back(game);
    } catch (const InputError& error) {
        reading.error = error.what();
    }
    return reading;
}

std::optional<Game> parse_strictly(std::string_view input) {
    try {
        return parse(input);
    } catch (const ParseError& error) {
        require(error.line() >= 1, "a parse error names a line");
        return std::nullopt;
    }
}

}  // namespace

void ruins::fuzzing::test_input(std::string_view input) {
    const Reading whole = read_in_blocks(input, SIZE_MAX);
    require(whole == read_in_blocks(input, random_from(input).between(1, 64)),
            "the size of the blocks does not matter");
    require(!whole.games.empty() || !whole.error.empty(), "no game is an error");
    for (const Game& game : whole.games) {
        require(detail::is_playable(game), "every game read is playable");
        require(parse(to_text(game)) == game, "print then parse is the identity");
    }
    // To the strict parser a lone carriage return is a space, and to the reader a line end.
    const std::optional<Game> strict = parse_strictly(input);
    if (strict && input.find('\r') == std::string_view::npos)
        require(whole == Reading{{*strict}, ""}, "the reader accepts what parse() accepts");
    if (Game game; const auto clean = detail::parse_clean(input, game)) {
        const std::string_view taken = input.substr(0, clean->length);
        require(parse_strictly(taken) == game, "the fast path reads what parse() reads");
        require(clean->exact == (to_text(game) == taken), "the fast path knows exact text");
    }
}
