#include "fuzz/games/generator.hpp"

#include "fuzz/base/errors.hpp"
#include "fuzz/games/builder.hpp"
#include "fuzz/games/variations.hpp"

namespace ruins::harness {
namespace {

using namespace ways;

/// Turns begin on hard boards for as long as the wall is enough to clear the board for them.
template <Goal kGoal>
Recipe on_hard_boards(Random& random) {
    return {.board = random.one_in(3) ? quiet_board(random) : hard_board_for(kGoal, random),
            .ways = {hard_board<kGoal>},
            .clears_one_in = random.one_in(3) ? 2 : 1,
            .turn_limit = random.between(4, kMaxLegalTurns),
            .wall_size = kMaxLegalWall};
}

/// Whether the second-best first move would change the answer.
bool shows_rival(const Game& game, int /*turns*/) {
    const Contest contest = contest_on(detail::to_bitboard(game.board));
    const Chain mistaken(game, contest.rival);
    return !mistaken.ran_off_the_wall && mistaken.score != Chain(game, contest.winner).score;
}

Recipe tight_wall(Random& random) {
    if (!random.one_in(4)) return {.wall_size = 0};
    const int last_turn = random.between(1, kMaxLegalTurns);
    return {.ways = {same_again}, .first_turn = last_turn, .turn_limit = last_turn, .wall_size = 0};
}

constexpr auto kProfiles = std::to_array<Profile>({
    {"swarm", 96, "A few ways of refilling, and a palette, drawn anew for each game.", any_recipe},
    {"uniform", 12, "Random K, M, board and wall.", [](Random&) { return Recipe(); }},
    {"full", 12, "As uniform, with K = 10 and M = 300.",
     [](Random&) { return Recipe{.turn_limit = kMaxLegalTurns, .wall_size = kMaxLegalWall}; },
     [](const Game& game, int) { return game.turn_limit == kMaxLegalTurns; }},
    {"tiny", 2, "K = 1 and M = 10, the smallest legal game.",
     [](Random&) { return Recipe{.turn_limit = 1, .wall_size = kMinLegalWall}; },
     [](const Game& game, int) { return game.wall_size == kMinLegalWall; }},
    {"ties", 2, "A first turn tied until the angle, the column or the row settles it.",
     [](Random&) { return Recipe{.start = tie}; }},
    {"moves", 1, "Each of the 27 moves wins the first turn equally often.",
     [](Random&) { return Recipe{.start = same_move}; }},
    {"dead-turns", 3, "A dead turn at any of turns 2 to 10.",
     [](Random& random) {
         const int turn = random.between(1, kMaxLegalTurns - 1);
         return Recipe{.ways = {dead_turn},
                       .first_turn = turn,
                       .turn_limit = random.between(turn + 1, kMaxLegalTurns)};
     },
     [](const Game& game, int turns) { return turns < game.turn_limit; }},
    {"big-waves", 1, "Waves that grow until they take up to all 25 cells.",
     [](Random&) { return Recipe{.ways = {growing, at_random}, .longest_stint = 8}; }},
    {"big-moves", 1, "A first move that takes much of the board at once.",
     [](Random& random) {
         return Recipe{.start = large_move, .ways = {no_match}, .colours = random.between(3, 4)};
     }},
    {"chains", 1, "Turns of up to 100 waves, which is the most that a wall allows.",
     [](Random& random) {
         return Recipe{.start = small_move,
                       .ways = {same_again, same_again, one_colour, no_match},
                       .longest_stint = 100,
                       .first_turn = random.between(1, 2)};
     }},
    {"tight-walls", 1, "A wall used to its last piece, up to all 300.", tight_wall,
     [](const Game& game, int) { return game.wall_size > kMinLegalWall; }},
    {"few-colours", 1, "Three or four colours, and others only where a chain must end.",
     [](Random& random) {
         return Recipe{
             .start = at_random, .ways = {at_random, no_match}, .colours = random.between(3, 4)};
     }},
    {"shapes", 2, "Relics that are rings, snakes and blocks.",
     [](Random&) { return Recipe{.ways = {shape}, .clears_one_in = 1}; }},
    {"summits", 6, "Best moves of every size up to 25, on first and later turns.",
     on_hard_boards<Goal::kSize>, shows_rival},
    {"largest-moves", 14, "Each of the 27 moves wins with the most that it can take.",
     on_hard_boards<Goal::kLargest>, shows_rival},
    {"rivals", 12, "A large best move with another close behind.", on_hard_boards<Goal::kRival>,
     shows_rival},
    {"high-ties", 10, "Two large moves that tie.", on_hard_boards<Goal::kTie>, shows_rival},
});

/// A playable game that most likely breaks a promise of the statement. Inlined, its stack frame
/// would slow the making of every legal game.
[[gnu::noinline]] void make_illegal(Game& game, Random& random) {
    if (random.one_in(3)) {
        // A wall that is only just too short.
        find_named(profiles(), "tight-walls", "profile").make(game, random);
        game.wall_size -= random.between(1, 3);
        return;
    }
    const int colours = random.one_in(2) ? kColours : random.between(1, kColours);
    const bool is_long = random.one_in(8);
    game.turn_limit = random.between(1, is_long ? kMaxTurns : kMaxLegalTurns);
    game.board = detail::to_board(scattered({}, detail::kAllCells, random, colours));
    game.wall_size = 0;
    const int longest = is_long ? kMaxWall : 64;
    extend_wall(game, random.one_in(4) ? longest * random.below(2) : random.between(0, longest),
                random, colours);
}

}  // namespace

void Profile::make(Game& game, Random& random) const {
    until_it_works("a legal game", [&] {
        // A recipe that is hard to meet would otherwise give way to easier ones.
        constexpr int kTriesForARecipe = 12;
        const Recipe drawn = recipe(random);
        for (int tries = 0; tries < kTriesForARecipe; ++tries) {
            const int turns = build(game, drawn, random);
            if (turns > 0 && (keeps == nullptr || keeps(game, turns))) return true;
        }
        return false;
    });
}

std::span<const Profile> profiles() { return kProfiles; }

Generator::Generator(std::uint64_t seed, std::string_view profile, bool playable)
    : seed_(seed), playable_(playable) {
    if (profile != kMix) {
        tickets_.push_back(&find_named(profiles(), profile, "profile"));
        return;
    }
    Random random(~seed);
    for (const Profile& each : profiles())
        tickets_.insert(tickets_.end(), each.weight * random.between(3, 5), &each);
}

int Generator::distance_to_model(std::uint64_t index) const {
    // Games repeat only within their block. Half of the blocks have none that does.
    constexpr int kBlock = 16;
    constexpr std::array kSixteenths{0, 0, 0, 0, 6, 6, 10, 16};
    const int place = static_cast<int>(index % kBlock);
    if (place == 0 || tickets_.size() == 1) return 0;
    const int share = kSixteenths[Random(~seed_, index / kBlock + 1).below(kSixteenths.size())];
    Random random(seed_ + 1, ~index);
    if (random.below(kBlock) >= share) return 0;
    return random.one_in(4) ? random.between(1, place) : 1;
}

void Generator::make(std::uint64_t index, Game& game, std::span<const Game> before) const {
    Random random(seed_, index);
    if (const int distance = distance_to_model(index)) {
        if (distance <= std::ssize(before))
            game = before[before.size() - distance];
        else
            make(index - distance, game);
        (playable_ && random.one_in(3) ? vary : vary_legally)(game, random);
    } else if (playable_ && random.one_in(3)) {
        make_illegal(game, random);
    } else {
        tickets_[random.below(static_cast<int>(tickets_.size()))]->make(game, random);
    }
}

std::vector<Game> Generator::first(std::size_t count) const {
    std::vector<Game> games(count);
    for (std::size_t index = 0; index < count; ++index)
        make(index, games[index], std::span(games).first(index));
    return games;
}

}  // namespace ruins::harness
