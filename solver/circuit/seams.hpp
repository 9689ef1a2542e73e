// A move changes only the edges on its square's border: the seams. Every other edge, inside the
// square or outside, is kept with both its pieces. Cells are named by where they stood before.
#pragma once

#include "solver/circuit/wiring.hpp"

namespace ruins::detail {

template <class T, int kCapacity>
struct ShortList {
    std::array<T, kCapacity> items;
    int size;

    constexpr void add(const T& item) { items[size++] = item; }
};

struct Seam {
    int inner;
    int outer;
    int pair;  ///< As in EdgeWires.
};

inline constexpr int kMostSeams = 12;
inline constexpr int kMostCorners = 4;
inline constexpr int kMostAnchors = kCells / 2;

struct Border {
    ShortList<Seam, kMostSeams> seams;
    /// The cells with two seams. Only a corner of the square can have them.
    ShortList<int, kMostCorners> corners;
    /// Of each kept edge with a seam at either end, exactly one end is here.
    ShortList<int, kMostAnchors> anchors;
};

/// For each square, kNeighbours without the edges that cross its border.
inline constexpr auto kKeptNeighbours = [] {
    std::array<std::array<Sides, kCells>, kSquares> kept{};
    for (int square = 0; square < kSquares; ++square) {
        const Cells inside = square_of(quarter_turn_of(square));
        kept[square] = kNeighbours;
        for (int cell = 0; cell < kCells; ++cell)
            for (Neighbour& other : kept[square][cell])
                if (holds(inside, cell) != holds(inside, other.cell)) other.edge = kNoEdge;
    }
    return kept;
}();

constexpr Border border_of(int rank) {
    const Move move = move_of_rank(rank);
    Border border{};
    Cells seamed = 0;
    for (int cell = 0; cell < kCells; ++cell) {
        for (const auto [edge, outer] : kNeighbours[cell]) {
            if (edge == kNoEdge || !holds(square_of(move), cell) || holds(square_of(move), outer))
                continue;
            const int inner = source_cell(move, cell);
            border.seams.add({inner, outer, kWiring.moves[rank][edge]});
            if (holds(seamed, inner)) border.corners.add(inner);
            seamed |= Cells{1} << inner | Cells{1} << outer;
        }
    }
    // On a chessboard every edge has one end of each colour. The centre's colour has more cells.
    const auto has_seam = [&](Neighbour to) {
        return to.edge != kNoEdge && holds(seamed, to.cell);
    };
    for (int cell = 1 - cell_index(move.row, move.column) % 2; cell < kCells; cell += 2)
        if (holds(seamed, cell) ||
            std::ranges::any_of(kKeptNeighbours[rank % kSquares][cell], has_seam))
            border.anchors.add(cell);
    return border;
}

inline constexpr auto kBorders = [] {
    std::array<Border, kMoves> borders{};
    for (int rank = 0; rank < kMoves; ++rank) borders[rank] = border_of(rank);
    return borders;
}();

}  // namespace ruins::detail
