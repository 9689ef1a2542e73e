#pragma once

#include <ruins/game.hpp>

#include <vector>

namespace ruins::harness {

/// The games that one process has been given. There can be 100,000, so unused wall takes no room.
class History {
  public:
    void add(const Game& game) {
        openings_.push_back({game.turn_limit, game.wall_size, game.board});
        walls_.insert(walls_.end(), game.wall.begin(), game.wall.begin() + game.wall_size);
    }

    std::vector<Game> first(std::size_t count) const {
        std::vector<Game> games;
        auto wall = walls_.begin();
        for (const auto& [turn_limit, wall_size, board] : std::span(openings_).first(count)) {
            games.push_back({turn_limit, wall_size, board});
            std::copy_n(wall, wall_size, games.back().wall.begin());
            wall += wall_size;
        }
        return games;
    }

    std::size_t size() const { return openings_.size(); }

  private:
    struct Opening {
        int turn_limit;
        int wall_size;
        Board board;
    };

    std::vector<Opening> openings_;
    std::vector<Piece> walls_;
};

}  // namespace ruins::harness
