// The one builder of legal games. It plays a game forward, and asks a way how to fill each wave's
// holes.
#pragma once

#include <vector>

#include "fuzz/games/ways.hpp"

namespace ruins::harness {

/// How one game is to be built. The defaults give a uniformly random one.
struct Recipe {
    static constexpr int kAny = -1;

    /// The first board, or else the way to make it.
    std::optional<Bitboard> board{};
    Way start = nullptr;
    std::vector<Way> ways{};
    /// The builder keeps to one of the ways for up to this many waves, and then draws again.
    int longest_stint = 1;
    int first_turn = 1;  ///< Earlier turns are refilled at random.
    /// One stint in so many first grows a wave until the board is empty. None, if it is 0.
    int clears_one_in = 0;
    int colours = kColours;
    bool changes_palette = false;
    /// Whether a turn is ended once it has had its share of the wall, so that all K can be played.
    bool shares_wall = false;
    int turn_limit = kAny;
    int wall_size = kAny;  ///< It is raised to what the game uses.
    int spare_pieces = 0;  ///< And by this, as far as that is legal.
};

/// Every choice is drawn, and most ways are left out: a bug often needs something to be absent.
/// This is swarm testing (Groce and others, ISSTA 2012).
Recipe any_recipe(Random& random);

/// Returns how many turns score. With none, `game` is not legal.
int build(Game& game, const Recipe& recipe, Random& random);

}  // namespace ruins::harness
