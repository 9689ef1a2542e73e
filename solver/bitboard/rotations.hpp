// All 27 moves at once. A rotation only moves bits, so the rotated plane is the OR of what the
// rotation does to each of its five columns, and one table row holds that for every move.
#pragma once

#include <bit>

#include "solver/bitboard/geometry.hpp"

namespace ruins::detail {

/// kMoves rounded up to whole vectors. The spare slots hold an empty board.
inline constexpr int kMoveSlots = 32;

template <class T>
struct alignas(128) PerMove : std::array<T, kMoveSlots> {};

using RotationTable = std::array<std::array<PerMove<Cells>, kColumnPatterns>, kSide>;

constexpr RotationTable make_rotation_table() {
    RotationTable table{};
    for (int rank = 0; rank < kMoves; ++rank) {
        for (int cell = 0; cell < kCells; ++cell) {
            const int source = source_cell(move_of_rank(rank), cell);
            for (Cells pattern = 0; pattern < kColumnPatterns; ++pattern)
                table[source / kSide][pattern][rank] |= (pattern >> source % kSide & 1U) << cell;
        }
    }
    return table;
}

/// Indexed [column][pattern][rank]. 20 KB, so it stays in the first-level cache.
inline constexpr RotationTable kRotations = make_rotation_table();

/// The table rows whose OR is `plane` after each move.
inline std::array<const Cells*, kSide> rotation_rows(Cells plane) {
    std::array<const Cells*, kSide> rows{};
    for (int column = 0; column < kSide; ++column) {
        // kRotations[column][pattern], with the pattern shifted straight to its byte offset.
        constexpr Cells kRowBytes = sizeof(PerMove<Cells>);
        const Cells offset = std::rotr(plane, kRight * column - std::countr_zero(kRowBytes)) &
                             kFirstColumn * kRowBytes;
        rows[column] = reinterpret_cast<const Cells*>(
            reinterpret_cast<const std::byte*>(&kRotations[column]) + offset);
    }
    return rows;
}

inline Bitboard rotated(const Bitboard& board, int rank) {
    Bitboard result{};
    for (int plane = 0; plane < kPlanes; ++plane)
        for (const Cells* row : rotation_rows(board[plane])) result[plane] |= row[rank];
    return result;
}

}  // namespace ruins::detail
