#include "fuzz/games/builder.hpp"

#include "fuzz/games/unfold.hpp"

namespace ruins::harness {
namespace {

using namespace ways;

constexpr auto kWays = std::to_array<Way>(
    {at_random, no_match, same_again, one_colour, growing, patches, periodic, stripes, shape,
     earlier_board, tie, same_move, small_move, large_move, dead_turn, hard_board<Goal::kSize>});

/// Growing a wave to the whole board takes up to about this many pieces.
constexpr int kWallToClear = 110;

int any_palette_size(Random& random) {
    return random.one_in(2) ? kColours : random.between(2, kColours - 1);
}

class Builder {
  public:
    Builder(const Recipe& recipe, Random& random)
        : recipe_(recipe),
          draft_{random},
          turn_limit_(recipe.turn_limit == Recipe::kAny ? random.between(1, kMaxLegalTurns)
                                                        : recipe.turn_limit) {
        if (!recipe.ways.empty()) draft_.palette = Palette::of_size(recipe.colours, random);
    }

    int build(Game& game) {
        Random& random = draft_.random;
        const Bitboard start = draft_.turn_starts[1] = first_board();
        const int turns =
            unfold(game, start, turn_limit_, [this](const Wave& wave) { return refill(wave); });
        const int used = game.wall_size;
        const int size = recipe_.wall_size == Recipe::kAny
                             ? random.between(kMinLegalWall, kMaxLegalWall)
                             : recipe_.wall_size;
        const Palette& palette = draft_.palette;
        extend_wall(
            game,
            std::clamp(std::max(size, used + recipe_.spare_pieces), kMinLegalWall, kMaxLegalWall),
            random, palette.size);
        for (int i = used; i < game.wall_size && palette.size < kColours; ++i)
            game.wall[i] = palette.colours[game.wall[i] - 1];
        return turns;
    }

  private:
    Bitboard first_board() {
        using detail::kAllCells;
        if (recipe_.board) return *recipe_.board;
        if (!recipe_.start) return quiet_board(draft_.random);
        draft_.variant = any_variant();
        const Bitboard any = draft_.palette.scatter({}, kAllCells, draft_.random);
        const Wave wave{any, kAllCells, 0, 0, kMaxLegalWall - detail::kCells};
        return without_relics(recipe_.start(wave, draft_), kAllCells, draft_);
    }

    int any_variant() { return draft_.random.below(1 << 30); }

    void begin_stint(const Wave& wave) {
        Random& random = draft_.random;
        way_ = recipe_.ways[random.below(static_cast<int>(recipe_.ways.size()))];
        waves_left_ = random.between(1, recipe_.longest_stint);
        draft_.variant = any_variant();
        is_clearing_ = recipe_.clears_one_in > 0 && wave.wall_left >= kWallToClear &&
                       random.one_in(recipe_.clears_one_in);
        if (recipe_.changes_palette && random.one_in(2))
            draft_.palette = Palette::of_size(any_palette_size(random), random);
    }

    Bitboard refill(const Wave& wave) {
        if (recipe_.ways.empty()) return scattered(wave.board, wave.holes, draft_.random);
        const bool is_steered = wave.turn >= recipe_.first_turn;
        if (is_steered && waves_left_ == 0) begin_stint(wave);
        is_clearing_ &= wave.holes != detail::kAllCells;
        Way way = is_steered ? way_ : at_random;
        if (is_clearing_) way = growing;
        if (is_steered && !is_clearing_) --waves_left_;
        Bitboard board = way(wave, draft_);

        // A chain goes on for as long as the wall lasts, so it can end on the very last piece.
        const int turns_left = turn_limit_ - wave.turn;
        const int kept = recipe_.shares_wall ? turns_left * (kMaxLegalWall / turn_limit_) : 0;
        const int room = wave.wall_left - (is_clearing_ ? 0 : kept);
        if (room < detail::kCells && count_cells(relic_cells(board)) > room)
            board = without_relics(board, wave.holes, draft_);
        if (turns_left > 0) draft_.turn_starts[wave.turn + 1] = board;
        return board;
    }

    const Recipe& recipe_;
    Draft draft_;
    const int turn_limit_;
    Way way_ = nullptr;
    int waves_left_ = 0;
    bool is_clearing_ = false;
};

}  // namespace

Recipe any_recipe(Random& random) {
    const auto any_of = [&](const auto& choices) {
        return choices[random.below(static_cast<int>(choices.size()))];
    };
    Recipe recipe{
        .start = random.one_in(2) ? at_random : any_of(kWays),
        .longest_stint = any_of(std::array{1, 3, 12, kMaxLegalWall}),
        .first_turn = random.one_in(4) ? random.between(1, kMaxLegalTurns) : 1,
        .clears_one_in = any_of(std::array{0, 0, 0, 1, 4}),
        .colours = any_palette_size(random),
        .changes_palette = random.one_in(4),
        .shares_wall = random.one_in(2),
        .wall_size = any_of(std::array{Recipe::kAny, 0, 0, kMaxLegalWall}),
        .spare_pieces = random.one_in(4) ? random.between(1, 8) : 0,
    };
    recipe.turn_limit =
        random.one_in(2) ? kMaxLegalTurns : random.between(recipe.first_turn, kMaxLegalTurns);
    for (int count = any_of(std::array{1, 1, 2, 2, 3, 6}); count > 0; --count)
        recipe.ways.push_back(any_of(kWays));
    return recipe;
}

int build(Game& game, const Recipe& recipe, Random& random) {
    return Builder(recipe, random).build(game);
}

}  // namespace ruins::harness
