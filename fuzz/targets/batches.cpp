// Does a game play the same in any company, also through the public interface?
#include <ruins/solver.hpp>

#include "fuzz/targets/game_mutation.hpp"

const std::size_t kMostGames = 8;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ruins;
    using namespace ruins::fuzzing;
    const std::string_view input = as_text(data, size);
    std::vector<Game> games = leading_games(input);
    if (games.empty()) return 0;

    // Now and then, copies in random order make more games than the widest round holds.
    Random random = random_from(input);
    const int distinct = static_cast<int>(games.size());
    const int total = random.below(random.one_in(16) ? 600 : 40);
    games.reserve(total);
    while (std::ssize(games) < total) games.push_back(games[random.below(distinct)]);
    const harness::Comparison* const compared = compare_engines("scalar", games, input);
    if (!compared) return 0;

    std::vector<Outcome> outcomes(games.size());
    play(games, outcomes);
    for (std::size_t i = 0; i < games.size(); ++i)
        require(outcomes[i] == compared->outcome(i), "play() of many games agrees with the oracle");
    require(play(games[0]) == outcomes[0], "play() of one game agrees with play() of many");
    require(std::ranges::count(to_text(outcomes[0]), ' ') == std::max(0, outcomes[0].turns - 1),
            "the answer has one score for each turn");

    // Whatever is out of range, the public interface must refuse before any engine sees it.
    Game& spoilt = games[random.below(distinct)];
    const Outcome overlong{.turns = random.one_in(2) ? -1 : kMaxTurns + 1};
    switch (random.below(5)) {
        case 0: spoilt.turn_limit = random.one_in(2) ? 0 : kMaxTurns + 1; break;
        case 1: spoilt.wall_size = random.one_in(2) ? -1 : kMaxWall + 1; break;
        case 2: spoilt.board[random.below(kSide)][random.below(kSide)] = kColours + 1; break;
        case 3: spoilt.wall[(spoilt.wall_size = std::max(1, spoilt.wall_size)) - 1] = 0; break;
        default: outcomes.pop_back();
    }
    const auto refuses = [](auto call) {
        try {
            call();
        } catch (const std::invalid_argument&) {
            return true;
        }
        return false;
    };
    require(refuses([&] { play(games, outcomes); }), "play() refuses what is not playable");
    require(refuses([&] { to_text(overlong); }), "to_text() refuses an impossible outcome");
    return 0;
}
