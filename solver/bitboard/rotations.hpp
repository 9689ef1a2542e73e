// All 27 moves at once. A rotation only moves bits, so what it changes in a plane is the XOR of
// what each of its three columns changes, and one table row holds that for every move.
#pragma once

#include <bit>

#include "solver/bitboard/geometry.hpp"

namespace ruins::detail {

/// kMoves rounded up to whole vectors. A spare slot leaves the board as it is.
inline constexpr int kMoveSlots = 32;

template <class T>
struct alignas(128) PerMove : std::array<T, kMoveSlots> {};

/// Slots run by column first, so that the moves in one vector leave the same columns alone.
inline constexpr int kSlotsInColumn = kMoves / 3;

constexpr int slot_of_rank(int rank) {
    return rank / 3 % 3 * kSlotsInColumn + rank / kSquares * 3 + rank % 3;
}

constexpr int first_column_of(int slot) { return std::min(slot, kMoves - 1) / kSlotsInColumn; }
constexpr int last_column_of(int slot) { return first_column_of(slot) + 2; }

using RotationTable = std::array<std::array<PerMove<Cells>, kColumnPatterns>, kSide>;

constexpr RotationTable make_rotation_table() {
    RotationTable table{};
    for (int rank = 0; rank < kMoves; ++rank) {
        for (int cell = 0; cell < kCells; ++cell) {
            const int source = source_cell(move_of_rank(rank), cell);
            for (Cells pattern = 0; pattern < kColumnPatterns; ++pattern)
                if (holds(pattern, source % kSide))
                    table[source / kSide][pattern][slot_of_rank(rank)] ^= only(source) ^ only(cell);
        }
    }
    return table;
}

/// Indexed [column][pattern][slot]. 20 KB, so it stays in the first-level cache.
inline constexpr RotationTable kRotations = make_rotation_table();

/// The table rows whose XOR is what each move changes in `plane`.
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

inline Bitboard rotated(Bitboard board, int rank) {
    const int slot = slot_of_rank(rank);
    for (Cells& plane : board)
        for (const Cells* row : rotation_rows(plane)) plane ^= row[slot];
    return board;
}

}  // namespace ruins::detail
