#include "fuzz/games/generator.hpp"

#include "fuzz/base/errors.hpp"
#include "fuzz/games/hard_boards.hpp"
#include "fuzz/games/situations.hpp"
#include "fuzz/games/unfold.hpp"

namespace ruins::harness {
namespace {

using detail::choose_move;
using detail::kAllCells;
using detail::rectangle;

int any_turn_limit(Random& random) { return random.between(1, kMaxLegalTurns); }
int any_piece(Random& random) { return random.between(1, kColours); }
Cells a_quarter(Random& random) {
    const std::uint64_t bits = random.bits();
    return static_cast<Cells>(bits & bits >> 32);
}
int next_wave_size(const Bitboard& board) { return count_cells(relic_cells(board)); }

Bitboard any_refill(const Wave& wave, Random& random) {
    return scattered(wave.board, wave.holes, random);
}

/// The first of `tries` random refills that is `wanted`.
Bitboard refill_that(const Wave& wave, Random& random, int tries, auto wanted) {
    return first_that(tries, [&] { return any_refill(wave, random); }, wanted);
}

Bitboard closing_refill(const Wave& wave, Random& random) {
    return refill_that(wave, random, 16, [](const Bitboard& b) { return relic_cells(b) == 0; });
}

/// Holes filled with one colour vanish again, so this can keep any chain alive.
Bitboard chaining_refill(const Wave& wave, Random& random, auto wanted_size) {
    const auto plain = [&] { return painted(wave.board, wave.holes, any_piece(random)); };
    const auto wanted = [&](const Bitboard& board) {
        const int size = next_wave_size(board);
        return size > 0 && wanted_size(size);
    };
    if (!wanted_size(count_cells(wave.holes)) || random.one_in(8)) {
        const Bitboard varied = refill_that(wave, random, 4, wanted);
        if (wanted(varied)) return varied;
    }
    return first_that(4, plain, wanted);
}

/// Fills the holes with the colour that most of their neighbours have, which then vanish along.
Bitboard growing_refill(const Wave& wave) {
    const Cells beside = around(wave.holes);
    std::array<int, kColours + 1> counts;
    for (int piece = 0; piece <= kColours; ++piece)
        counts[piece] = count_cells(beside & cells_holding(wave.board, piece));
    const auto piece = std::max_element(counts.begin() + 1, counts.end()) - counts.begin();
    return painted(wave.board, wave.holes, static_cast<int>(piece));
}

/// Unfolds a game, then gives it a wall of any legal size that is long enough.
bool build(Game& game, Random& random, const Bitboard& start, int turn_limit, auto steer) {
    if (unfold(game, start, turn_limit, steer) == 0) return false;
    extend_wall(game, random.between(kMinLegalWall, kMaxLegalWall), random);
    return true;
}

auto at_random(Random& random) {
    return [&random](const Wave& wave) { return scattered(wave.board, wave.holes, random); };
}

bool build_from(Game& game, Random& random, const Bitboard& start) {
    return build(game, random, start, any_turn_limit(random), at_random(random));
}

bool build_with(Game& game, Random& random, auto steer) {
    const int turn_limit = any_turn_limit(random);
    return build(game, random, quiet_board(random), turn_limit, steer);
}

Bitboard start_that(Random& random, auto wanted) {
    return first_that(
        256, [&] { return quietened(scattered({}, kAllCells, random), random); },
        [&](const Bitboard& board) { return wanted(choose_move(board)); });
}

bool uniform(Game& game, Random& random) { return build_with(game, random, at_random(random)); }

bool full(Game& game, Random& random) {
    if (unfold(game, quiet_board(random), kMaxLegalTurns, at_random(random)) == 0) return false;
    extend_wall(game, kMaxLegalWall, random);
    return game.turn_limit == kMaxLegalTurns;
}

bool tiny(Game& game, Random& random) {
    if (unfold(game, quiet_board(random), 1, at_random(random)) == 0) return false;
    extend_wall(game, kMinLegalWall, random);
    return game.wall_size == kMinLegalWall;
}

bool ties(Game& game, Random& random) {
    const auto level = static_cast<TieLevel>(random.below(3));
    const auto tied = [&](detail::Choice choice) { return tie_level(choice) == level; };
    return build_from(game, random, start_that(random, tied));
}

bool moves(Game& game, Random& random) {
    const int rank = random.below(detail::kMoves);
    const auto wins = [&](detail::Choice choice) { return choice.rank() == rank; };
    return build_from(game, random, start_that(random, wins));
}

bool dead_turns(Game& game, Random& random) {
    const int aim = random.between(2, kMaxLegalTurns);
    const auto steer = [&](const Wave& wave) {
        if (wave.turn + 1 < aim) return any_refill(wave, random);
        return refill_that(wave, random, 8, [](const Bitboard& board) {
            return relic_cells(board) == 0 && detail::make_best_move(board).holes == 0;
        });
    };
    const int turns = unfold(game, quiet_board(random), kMaxLegalTurns, steer);
    if (turns == 0 || turns == game.turn_limit) return false;
    game.turn_limit = random.between(turns + 1, kMaxLegalTurns);
    extend_wall(game, random.between(kMinLegalWall, kMaxLegalWall), random);
    return true;
}

bool big_waves(Game& game, Random& random) {
    int aim = random.one_in(2) ? detail::kCells : random.between(12, detail::kCells);
    return build_with(game, random, [&](const Wave& wave) {
        if (count_cells(wave.holes) >= aim) aim = 0;
        return aim > 0 ? growing_refill(wave) : any_refill(wave, random);
    });
}

/// Climbs towards a board whose best move takes many pieces at once.
bool big_moves(Game& game, Random& random) {
    const int colours = random.between(3, 4);
    Bitboard board = quiet_board(random, colours);
    int score = 0;
    for (int step = 0; step < 100; ++step) {
        const Cells cell = Cells{1} << random.below(detail::kCells);
        const Bitboard changed = painted(board, cell, random.between(1, colours));
        if (relic_cells(changed) != 0) continue;
        const int changed_score = choose_move(changed).score;
        if (changed_score < score) continue;
        board = changed;
        score = changed_score;
    }
    return build_from(game, random, board);
}

bool chains(Game& game, Random& random) {
    const int turn_limit = any_turn_limit(random);
    const int long_turn = random.between(1, std::min(turn_limit, 3));
    const int aim = random.between(20, 95);
    return build(game, random, quiet_board(random), turn_limit, [&](const Wave& wave) {
        if (wave.turn != long_turn) return any_refill(wave, random);
        if (wave.number >= aim || wave.wall_left < detail::kCells)
            return closing_refill(wave, random);
        return chaining_refill(wave, random, [](int size) { return size <= 4; });
    });
}

bool tight_walls(Game& game, Random& random) {
    const int turn_limit = any_turn_limit(random);
    const bool takes_all = random.one_in(4);
    const auto steer = [&](const Wave& wave) {
        if (!takes_all || wave.turn < turn_limit) return any_refill(wave, random);
        if (wave.wall_left == 0) return closing_refill(wave, random);
        return chaining_refill(wave, random, [&](int size) { return wave.wall_left % size == 0; });
    };
    return unfold(game, quiet_board(random), turn_limit, steer) > 0 &&
           game.wall_size >= kMinLegalWall;
}

bool few_colours(Game& game, Random& random) {
    const int colours = random.between(3, 4);
    const int turn_limit = any_turn_limit(random);
    const auto steer = [&](const Wave& wave) {
        // So few colours seldom stop a chain by chance.
        return first_that(
            1 + wave.number, [&] { return scattered(wave.board, wave.holes, random, colours); },
            [](const Bitboard& board) { return relic_cells(board) == 0; });
    };
    if (unfold(game, quiet_board(random, colours), turn_limit, steer) == 0) return false;
    extend_wall(game, random.between(kMinLegalWall, kMaxLegalWall), random, colours);
    return true;
}

Cells any_shape(Random& random) {
    const int kind = random.below(3);
    if (kind == 2) {
        // A snake is the board less two fences that leave gaps at opposite ends.
        const int gap = random.below(2);
        if (random.one_in(2))
            return kAllCells & ~rectangle(1, gap, 1, 4) & ~rectangle(3, 1 - gap, 1, 4);
        return kAllCells & ~rectangle(gap, 1, 4, 1) & ~rectangle(1 - gap, 3, 4, 1);
    }
    const bool is_ring = kind == 1;
    const int height = is_ring && random.one_in(2) ? 3 : random.between(is_ring ? 3 : 2, 4);
    const int width = random.one_in(2) ? height : random.between(is_ring ? 3 : 2, kSide);
    const int top = random.below(kSide - height + 1);
    const int left = random.below(kSide - width + 1);
    const Cells inside = is_ring ? rectangle(top + 1, left + 1, height - 2, width - 2) : 0;
    return rectangle(top, left, height, width) & ~inside;
}

/// Grows a wave until it clears the board, then draws a shape on the empty board.
bool shapes(Game& game, Random& random) {
    bool drawn = false;
    return build_with(game, random, [&](const Wave& wave) {
        if (drawn) return any_refill(wave, random);
        if (wave.holes != kAllCells) return growing_refill(wave);
        drawn = true;
        const Bitboard background = scattered({}, kAllCells, random, kColours - 1);
        const int piece = any_piece(random);
        const Bitboard without_piece =
            painted(background, cells_holding(background, piece), kColours);
        return painted(without_piece, any_shape(random), piece);
    });
}

/// Up to three turns begin on hard boards. A wave that grows to the whole board clears the way for
/// each but the first, which is the starting board in two games of three.
template <Goal kGoal>
bool hard_boards(Game& game, Random& random) {
    constexpr int kWallForOne = 110;
    constexpr int kLastHardBoardTurn = 3;
    const bool starts_high = !random.one_in(3);
    const Bitboard start = starts_high ? hard_board_for(kGoal, random) : quiet_board(random);
    int first_plain_turn = kLastHardBoardTurn + (starts_high ? 0 : 1);
    int first_score = 0;
    const auto steer = [&](const Wave& wave) {
        if (wave.turn == 1) first_score = kMaxLegalWall - wave.wall_left;
        if (wave.turn >= first_plain_turn) return any_refill(wave, random);
        if (wave.holes == kAllCells && wave.number > 1) return hard_board_for(kGoal, random);
        if (wave.number > 1) return growing_refill(wave);
        if (wave.wall_left < kWallForOne) return closing_refill(wave, random);
        // One colour alone would grow alike from the holes of any other move.
        const Bitboard grown = growing_refill(wave);
        const auto speckled = [&] {
            return scattered(grown, wave.holes & a_quarter(random), random);
        };
        return first_that(4, speckled,
                          [](const Bitboard& board) { return relic_cells(board) != 0; });
    };
    if (unfold(game, start, random.between(4, kMaxLegalTurns), steer) == 0) return false;
    extend_wall(game, kMaxLegalWall, random);
    if (!starts_high) return true;
    // Where a wrong choice would not show in the answer, random walls do better. Some never can.
    const int rival = contest_on(start).rival;
    first_plain_turn = 1;
    for (int tries = 0; tries < 12; ++tries) {
        const Chain mistaken(start, rival, game);
        if (!mistaken.ran_off_the_wall && mistaken.score != first_score) break;
        if (!build(game, random, start, any_turn_limit(random), steer)) return false;
    }
    return true;
}

/// A playable game that most likely breaks a promise of the statement. Inlined, its stack frame
/// would slow the making of every legal game.
[[gnu::noinline]] void make_illegal(Game& game, Random& random) {
    if (random.one_in(3)) {
        // A wall that is only just too short.
        until_it_works("a legal game", [&] { return tight_walls(game, random); });
        game.wall_size -= random.between(1, 3);
        return;
    }
    const int colours = random.one_in(2) ? kColours : any_piece(random);
    const bool is_long = random.one_in(8);
    game.turn_limit = random.between(1, is_long ? kMaxTurns : kMaxLegalTurns);
    game.board = detail::to_board(scattered({}, kAllCells, random, colours));
    game.wall_size = 0;
    const int longest = is_long ? kMaxWall : 64;
    extend_wall(game, random.one_in(4) ? longest * random.below(2) : random.between(0, longest),
                random, colours);
}

constexpr auto kProfiles = std::to_array<Profile>({
    {"uniform", 48, "Random K, M, board and wall.", uniform},
    {"full", 48, "As uniform, with K = 10 and M = 300.", full},
    {"tiny", 4, "K = 1 and M = 10, the smallest legal game.", tiny},
    {"ties", 8, "A first turn tied until the angle, the column or the row settles it.", ties},
    {"moves", 2, "Each of the 27 moves wins the first turn equally often.", moves},
    {"dead-turns", 4, "A dead turn at any of turns 2 to 10.", dead_turns},
    {"big-waves", 3, "Waves that grow until they take up to all 25 cells.", big_waves},
    {"big-moves", 1, "A first move that takes much of the board at once.", big_moves},
    {"chains", 2, "A turn of 20 to 95 waves.", chains},
    {"tight-walls", 5, "A wall used to its last piece, up to all 300.", tight_walls},
    {"few-colours", 3, "Three or four colours.", few_colours},
    {"shapes", 4, "Relics that are rings, snakes and blocks.", shapes},
    {"summits", 6, "Best moves of every size up to 25, on first and later turns.",
     hard_boards<Goal::kSize>},
    {"largest-moves", 10, "Each of the 27 moves wins with the most that it can take.",
     hard_boards<Goal::kLargest>},
    {"rivals", 12, "A large best move with another close behind.", hard_boards<Goal::kRival>},
    {"high-ties", 8, "Two large moves that tie.", hard_boards<Goal::kTie>},
});

}  // namespace

void Profile::make(Game& game, Random& random) const {
    until_it_works("a legal game", [&] { return attempt(game, random); });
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
        tickets_.insert(tickets_.end(), each.weight * random.between(2, 6), &each);
}

void Generator::make(std::uint64_t index, Game& game) const {
    Random random(seed_, index);
    if (playable_ && random.one_in(3))
        make_illegal(game, random);
    else
        tickets_[random.below(static_cast<int>(tickets_.size()))]->make(game, random);
}

std::vector<Game> Generator::first(std::size_t count) const {
    std::vector<Game> games(count);
    for (std::size_t index = 0; index < count; ++index) make(index, games[index]);
    return games;
}

}  // namespace ruins::harness
