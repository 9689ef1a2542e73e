#include "fuzz/games/variations.hpp"

#include "fuzz/games/shrinker.hpp"
#include "fuzz/games/ways.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {
namespace {

Subject& quick_engine() {
    static const auto engine = fastest_engine();
    return *engine;
}

Piece& any_cell(Game& game, Random& random) {
    return game.board[random.below(kSide)][random.below(kSide)];
}

/// A change past the last piece that the game uses does nothing.
int any_used_place(const Game& game, Random& random) {
    return random.below(std::max(1, pieces_used(outcome_of(game, quick_engine()))));
}

void keep(Game& /*game*/, Random& /*random*/) {}

void change_cell(Game& game, Random& random) {
    any_cell(game, random) = random.between(1, kColours);
}

void swap_cells(Game& game, Random& random) {
    Piece& one = any_cell(game, random);
    std::swap(one, any_cell(game, random));
}

void change_board(Game& game, Random& random) {
    game.board = detail::to_board(quiet_board(random));
}

void turn_board(Game& game, Random& random) {
    const Bitboard board = detail::to_bitboard(game.board);
    game.board =
        detail::to_board(random.one_in(2) ? reflected(board, random.below(kSymmetries))
                                          : detail::rotated(board, random.below(detail::kMoves)));
}

void rename_colours(Game& game, Random& random) {
    const Palette names = Palette::of_size(kColours, random);
    for (auto& row : game.board)
        for (Piece& piece : row) piece = names[piece];
    for (Piece& piece : std::span(game.wall).first(random.one_in(2) ? game.wall_size : 0))
        piece = names[piece];
}

void change_turn_limit(Game& game, Random& random) {
    game.turn_limit = random.between(1, random.one_in(16) ? kMaxTurns : kMaxLegalTurns);
}

void resize_wall(Game& game, Random& random) {
    const int needed = pieces_used(outcome_of(game, quick_engine()));
    const int size = random.one_in(2) ? needed + random.between(-1, 1)
                                      : random.between(0, 2 * game.wall_size + 30);
    extend_wall(game, std::min(size, kMaxWall), random);
    game.wall_size = std::clamp(size, 0, kMaxWall);
}

void change_piece(Game& game, Random& random) {
    const int place = any_used_place(game, random);
    game.wall[place] = random.between(1, kColours);
}

void swap_pieces(Game& game, Random& random) {
    const int place = any_used_place(game, random);
    if (place + 1 < game.wall_size)
        std::swap(game.wall[place],
                  game.wall[random.one_in(2) ? place + 1 : random.below(game.wall_size)]);
}

void change_rest_of_wall(Game& game, Random& random) {
    const int size = game.wall_size;
    game.wall_size = random.one_in(4) ? 0 : any_used_place(game, random);
    extend_wall(game, size, random);
}

/// Puts a refill before one wave's own, a few times over. One of one colour vanishes again.
void insert_waves(Game& game, Random& random) {
    const Trace trace = playthrough_of(game, quick_engine()).trace;
    if (trace.empty()) return;
    const Step& step = trace[random.below(static_cast<int>(trace.size()))];
    const int size = count_cells(step.vanished);
    const int count =
        std::min(size * random.between(1, random.one_in(4) ? 8 : 1), kMaxWall - game.wall_size);
    Piece* const place = game.wall.data() + step.wall_used - size;
    std::copy_backward(place, game.wall.data() + game.wall_size,
                       game.wall.data() + game.wall_size + count);
    std::fill_n(place, count, random.between(1, kColours));
    game.wall_size += count;
}

void resume_later(Game& game, Random& random) {
    const std::vector<Game> starts = resumptions(game, quick_engine());
    game = starts[random.below(static_cast<int>(starts.size()))];
}

constexpr std::array kVariations{keep,         change_cell,  change_cell,        swap_cells,
                                 change_board, turn_board,   rename_colours,     change_turn_limit,
                                 resize_wall,  change_piece, change_piece,       swap_pieces,
                                 insert_waves, resume_later, change_rest_of_wall};

}  // namespace

void vary(Game& game, Random& random) {
    do kVariations[random.below(kVariations.size())](game, random);
    while (random.one_in(3));
}

void vary_legally(Game& game, Random& random) {
    constexpr int kMostTries = 8;
    for (int tries = 0; tries < kMostTries; ++tries) {
        Game changed = game;
        vary(changed, random);
        changed.turn_limit = std::min(changed.turn_limit, kMaxLegalTurns);
        const int size = changed.wall_size = std::min(changed.wall_size, kMaxLegalWall);
        extend_wall(changed, kMaxLegalWall, random);
        if (begins_with_relic(changed)) continue;
        const Outcome outcome = outcome_of(changed, quick_engine());
        if (outcome.turns == 0) continue;
        if (outcome.ending == Ending::kWallExhausted) changed.turn_limit = outcome.turns;
        changed.wall_size = std::max({size, pieces_used(outcome), kMinLegalWall});
        game = changed;
        return;
    }
}

}  // namespace ruins::harness
