// The wiring of the bit-sliced circuit: which cells are neighbours, and for each move, which two
// cells of the unmoved board it brings together across each edge.
#pragma once

#include <utility>

#include "solver/geometry.hpp"

namespace ruins::detail {

inline constexpr int kEdges = 2 * kSide * (kSide - 1);
inline constexpr int kNoEdge = -1;

struct Neighbour {
    int edge;
    int cell;
};

/// A cell's sides are below, left, above and right: the first two lead to earlier cells.
inline constexpr int kEarlierSides = 2;

inline constexpr auto kNeighbours = [] {
    std::array<std::array<Neighbour, 4>, kCells> neighbours{};
    // Not a default member initialiser: g++ 12 drops some of those from a constant nested array.
    for (auto& sides : neighbours) sides.fill({kNoEdge, 0});
    int edges = 0;
    for (int cell = 0; cell < kCells; ++cell) {
        const auto join = [&](int side, Cells has_neighbour, int other) {
            if ((has_neighbour >> cell & 1U) == 0) return;
            neighbours[other][side] = {edges, cell};
            neighbours[cell][kEarlierSides + side] = {edges++, other};
        };
        join(0, kHasCellAbove, cell + kUp);
        join(1, kHasCellOnRight, cell + kRight);
    }
    return neighbours;
}();

/// For each edge, an index into Wiring::pairs.
using EdgeWires = std::array<std::uint16_t, kEdges>;

struct Wiring {
    std::array<std::pair<int, int>, kCells*(kCells - 1) / 2> pairs{};
    int pair_count = 0;
    std::array<EdgeWires, kMoves> moves{};
    std::array<std::array<int, kCells>, kMoves> sources{};
};

inline constexpr Wiring kWiring = [] {
    Wiring wiring;
    std::array<std::array<std::uint16_t, kCells>, kCells> pair_number{};  // From 1; 0 if unseen.
    for (int rank = 0; rank < kMoves; ++rank) {
        auto& sources = wiring.sources[rank];
        for (int cell = 0; cell < kCells; ++cell) {
            sources[cell] = source_cell(move_of_rank(rank), cell);
            for (int side = 0; side < kEarlierSides; ++side) {
                const auto [edge, other] = kNeighbours[cell][side];
                if (edge == kNoEdge) continue;
                const auto [low, high] = std::minmax(sources[cell], sources[other]);
                if (pair_number[low][high] == 0) {
                    wiring.pairs[wiring.pair_count++] = {low, high};
                    pair_number[low][high] = wiring.pair_count;
                }
                wiring.moves[rank][edge] = pair_number[low][high] - 1;
            }
        }
    }
    return wiring;
}();

}  // namespace ruins::detail
