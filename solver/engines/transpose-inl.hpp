// The change between the two uses of a vector: one game in each 32-bit lane, or one in each bit.
#if defined(RUINS_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_TRANSPOSE_INL
#undef RUINS_TRANSPOSE_INL
#else
#define RUINS_TRANSPOSE_INL
#endif

#include "solver/engines/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

inline constexpr int kLaneBits = 32;

/// Exchanges the off-diagonal blocks of side kBlock, then those of half that side, down to kLast.
/// `rows` are every kLast-th row of a matrix.
template <int kBlock, int kLast, class Word, std::size_t kRows>
HWY_INLINE void exchange_blocks(std::array<Word, kRows>& rows) {
    constexpr std::size_t kApart = kBlock / kLast;
    const auto low_blocks = constant<Word>(~Cells{0} / ((Cells{1} << kBlock) + 1));
    RUINS_UNROLL(8)
    for (std::size_t row = 0; row < kRows; ++row) {
        if ((row & kApart) != 0) continue;
        const Word change = (ShiftRight<kBlock>(rows[row]) ^ rows[row + kApart]) & low_blocks;
        rows[row] = rows[row] ^ ShiftLeft<kBlock>(change);
        rows[row + kApart] = rows[row + kApart] ^ change;
    }
    if constexpr (kBlock > kLast) exchange_blocks<kBlock / 2, kLast>(rows);
}

/// Transposes the square matrix of bits in each lane. Whole bytes move first and then the bits
/// within them, so that each pass works on as few rows at a time as fit in registers.
HWY_INLINE void transpose(auto load_row, auto store_row) {
    using Word = decltype(load_row(0));
    constexpr int kByte = 8;
    constexpr int kBytes = kLaneBits / kByte;
    std::array<Word, kLaneBits> half_done;
    RUINS_UNROLL(8)
    for (int first = 0; first < kByte; ++first) {
        std::array<Word, kBytes> rows;
        RUINS_UNROLL(4)
        for (int i = 0; i < kBytes; ++i) rows[i] = load_row(first + kByte * i);
        exchange_blocks<kLaneBits / 2, kByte>(rows);
        RUINS_UNROLL(4)
        for (int i = 0; i < kBytes; ++i) half_done[first + kByte * i] = rows[i];
    }
    RUINS_UNROLL(4)
    for (int first = 0; first < kLaneBits; first += kByte) {
        std::array<Word, kByte> rows;
        RUINS_UNROLL(8)
        for (int i = 0; i < kByte; ++i) rows[i] = half_done[first + i];
        exchange_blocks<kByte / 2, 1>(rows);
        RUINS_UNROLL(8)
        for (int i = 0; i < kByte; ++i) store_row(first + i, rows[i]);
    }
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
