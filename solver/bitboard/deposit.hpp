// Refilling. Cells are numbered in refill order, so in each plane a refill deposits the wall's
// next bits, lowest first, at the set bits of the holes.
#pragma once

#include <bit>

#include "solver/bitboard/geometry.hpp"
#include "solver/cpu/instruction_set.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace ruins::detail {

/// Counts without popcnt, which plain x86-64 lacks: std::popcount would be a library call there.
constexpr int count_cells(Cells cells) {
    cells -= cells >> 1 & 0x55555555U;
    cells = (cells & 0x33333333U) + (cells >> 2 & 0x33333333U);
    cells = (cells + (cells >> 4)) & 0x0F0F0F0FU;
    cells += cells >> 8;
    return static_cast<int>((cells + (cells >> 16)) & 0x3FU);
}

struct ColumnDeposits {
    std::array<std::array<std::uint8_t, kColumnPatterns>, kColumnPatterns> filled;  // [holes][bits]
    std::array<std::uint8_t, kColumnPatterns> used;                                 // [holes]
};

constexpr ColumnDeposits make_column_deposits() {
    ColumnDeposits table{};
    for (Cells holes = 0; holes < kColumnPatterns; ++holes) {
        for (int cell = 0; cell < kSide; ++cell) {
            if (!holds(holes, cell)) continue;
            for (Cells bits = 0; bits < kColumnPatterns; ++bits)
                table.filled[holes][bits] |= (bits >> table.used[holes] & 1U) << cell;
            ++table.used[holes];
        }
    }
    return table;
}

/// A column at a time, by table. A loop over the holes does less work, but mispredicts its end.
struct TableDeposit {
    static constexpr ColumnDeposits kTable = make_column_deposits();

    static constexpr int count(Cells holes) { return count_cells(holes); }

    static constexpr Cells deposit(Cells bits, Cells holes) {
        Cells filled = 0;
        for (int column = 0; column < kSide; ++column) {
            const Cells pattern = column_pattern(holes, column);
            filled |= Cells{kTable.filled[pattern][bits & kFirstColumn]} << (kRight * column);
            bits >>= kTable.used[pattern];
        }
        return filled;
    }
};

#ifdef __x86_64__
/// One instruction each, on a CPU that has BMI2.
struct PdepDeposit {
    [[gnu::target("popcnt")]] static int count(Cells holes) { return std::popcount(holes); }

    [[gnu::target("bmi2")]] static Cells deposit(Cells bits, Cells holes) {
        return _pdep_u32(bits, holes);  // NOLINT(portability-simd-intrinsics)
    }
};
#else
using PdepDeposit = TableDeposit;
#endif

/// Keeps pdep out of the code for Highway targets that lack it.
template <std::int64_t kTarget>
using PdepWherePossible = std::conditional_t<has_pdep(kTarget), PdepDeposit, TableDeposit>;

/// `board` with its holes filled from the front of `pieces`.
template <class Deposit>
[[gnu::always_inline]] constexpr Bitboard refilled(Bitboard board, Cells holes,
                                                   const Planes<Cells>& pieces) {
    for (int plane = 0; plane < kPlanes; ++plane)
        board[plane] = (board[plane] & ~holes) | Deposit::deposit(pieces[plane], holes);
    return board;
}

}  // namespace ruins::detail
