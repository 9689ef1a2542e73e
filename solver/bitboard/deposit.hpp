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
    return static_cast<int>(cells * 0x01010101U >> 24);
}

/// A deposit into each pattern of holes that a few consecutive cells can have.
struct ShortDeposits {
    /// One more than a column, so that two cells side by side fit.
    static constexpr int kLength = kSide + 1;
    static constexpr Cells kPatterns = 1 << kLength;

    std::array<std::array<std::uint8_t, kPatterns>, kPatterns> filled{};  // [holes][bits]
    std::array<std::uint8_t, kPatterns> used{};                           // [holes]

    constexpr ShortDeposits() {
        for (Cells holes = 0; holes < kPatterns; ++holes) {
            for (const int cell : Members{holes}) {
                for (Cells bits = 0; bits < kPatterns; ++bits)
                    filled[holes][bits] |= (bits >> used[holes] & 1U) << cell;
                ++used[holes];
            }
        }
    }
};

/// By table, a few cells at a time, each time from the lowest hole that is left.
struct TableDeposit {
    static constexpr ShortDeposits kTable{};

    static constexpr int count(Cells holes) { return count_cells(holes); }

    static constexpr Planes<Cells> deposit(Planes<Cells> pieces, Cells holes) {
        constexpr Cells kPatterns = ShortDeposits::kPatterns;
        Planes<Cells> filled{};
        while (holes != 0) {
            const int first = std::countr_zero(holes);
            const Cells pattern = (holes >> first) % kPatterns;
            holes ^= pattern << first;
            for (int plane = 0; plane < kPlanes; ++plane)
                filled[plane] |= Cells{kTable.filled[pattern][pieces[plane] % kPatterns]} << first;
            for (Cells& bits : pieces) bits >>= kTable.used[pattern];
        }
        return filled;
    }
};

#ifdef __x86_64__
/// One instruction for a count or a plane, on a CPU that has BMI2.
struct PdepDeposit {
    [[gnu::target("popcnt")]] static int count(Cells holes) { return std::popcount(holes); }

    [[gnu::target("bmi2")]] static Planes<Cells> deposit(Planes<Cells> pieces, Cells holes) {
        // NOLINTNEXTLINE(portability-simd-intrinsics)
        for (Cells& bits : pieces) bits = _pdep_u32(bits, holes);
        return pieces;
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
    const Planes<Cells> fresh = Deposit::deposit(pieces, holes);
    for (int plane = 0; plane < kPlanes; ++plane)
        board[plane] = (board[plane] & ~holes) | fresh[plane];
    return board;
}

}  // namespace ruins::detail
