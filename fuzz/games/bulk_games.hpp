// Games that cost next to nothing to make: a quiet random board, and for a wall a stretch of one
// long stream of random pieces. They are born packed, and nobody plays them to make them legal.
#pragma once

#include "fuzz/games/construction.hpp"

namespace ruins::harness {

class BulkGames {
  public:
    explicit BulkGames(std::uint64_t seed);

    /// It depends only on the seed and the index.
    detail::PackedGame operator()(std::uint64_t index) const;

    detail::Walls walls() const { return {windows_.data()}; }
    Game unpacked(const detail::PackedGame& game) const;

  private:
    std::uint64_t seed_;
    std::vector<Piece> stream_;
    std::vector<detail::WallWindow> windows_;
};

}  // namespace ruins::harness
