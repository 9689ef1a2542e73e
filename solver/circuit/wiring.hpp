// The wiring of the bit-sliced circuit: which cells are neighbours, and for each move, which two
// cells of the unmoved board it brings together across each edge.
#pragma once

#include <algorithm>

#include "solver/bitboard/geometry.hpp"

namespace ruins::detail {

inline constexpr int kEdges = 2 * kSide * (kSide - 1);
inline constexpr int kNoEdge = -1;

struct Neighbour {
    int edge;
    int cell;
};

/// A cell's sides are below, left, above and right: the first two lead to earlier cells.
using Sides = std::array<Neighbour, 4>;
inline constexpr int kEarlierSides = 2;

inline constexpr auto kNeighbours = [] {
    std::array<Sides, kCells> neighbours{};
    // Not a default member initialiser: g++ 12 drops some of those from a constant nested array.
    for (auto& sides : neighbours) sides.fill({kNoEdge, 0});
    int edges = 0;
    for (int cell = 0; cell < kCells; ++cell) {
        const auto join = [&](int side, Cells has_neighbour, int other) {
            if (!holds(has_neighbour, cell)) return;
            neighbours[other][side] = {edges, cell};
            neighbours[cell][kEarlierSides + side] = {edges++, other};
        };
        join(0, kHasCellAbove, cell + kUp);
        join(1, kHasCellOnRight, cell + kRight);
    }
    return neighbours;
}();

inline constexpr int kRingCells = 8;

/// The cells round each square's centre. A quarter turn brings to each the piece two places on.
inline constexpr auto kRings = [] {
    std::array<std::array<int, kRingCells>, kSquares> rings{};
    for (int square = 0; square < kSquares; ++square) {
        const Move quarter_turn = quarter_turn_of(square);
        auto& ring = rings[square];
        ring[0] = cell_index(quarter_turn.row - 1, quarter_turn.column);
        ring[1] = ring[0] - kRight;
        for (int place = 2; place < kRingCells; ++place)
            ring[place] = source_cell(quarter_turn, ring[place - 2]);
    }
    return rings;
}();

/// For each edge, the index of a pair of cells, from 0.
using EdgeWires = std::array<std::uint16_t, kEdges>;

struct Wiring {
    /// The pairs of cells to compare, [lower][higher], numbered from 1. The edges of the unmoved
    /// board come first, so an edge's index is also its pair's.
    std::array<std::array<std::uint16_t, kCells>, kCells> pair_numbers{};
    int pair_count = 0;
    EdgeWires unmoved{};
    std::array<EdgeWires, kMoves> moves{};
};

inline constexpr Wiring kWiring = [] {
    Wiring wiring;
    const auto wires_for = [&](Move move) {
        EdgeWires wires{};
        for (int cell = 0; cell < kCells; ++cell) {
            for (int side = kEarlierSides; side < 4; ++side) {
                const auto [edge, other] = kNeighbours[cell][side];
                if (edge == kNoEdge) continue;
                const auto [low, high] =
                    std::minmax({source_cell(move, cell), source_cell(move, other)});
                std::uint16_t& number = wiring.pair_numbers[low][high];
                if (number == 0) number = ++wiring.pair_count;
                wires[edge] = number - 1;
            }
        }
        return wires;
    };
    wiring.unmoved = wires_for(Move{});
    for (int rank = 0; rank < kMoves; ++rank) wiring.moves[rank] = wires_for(move_of_rank(rank));
    return wiring;
}();

}  // namespace ruins::detail
