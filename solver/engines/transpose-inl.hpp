// The change between the two uses of a vector: one game in each 32-bit lane, or one in each bit.
// Whole bytes move in one pass and the bits within them in another, so that each works on as few
// rows at a time as fit in registers.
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

inline constexpr int kByteBits = 8;
inline constexpr int kLaneBytes = kLaneBits / kByteBits;

template <class Word>
using ByteRows = std::array<Word, kLaneBytes>;

/// A perfect shuffle of the Parts that four vectors have in each of their 16-byte blocks.
template <class Part, class Word>
HWY_INLINE ByteRows<Word> riffled(const ByteRows<Word>& rows) {
    const hn::Repartition<Part, hn::DFromV<Word>> parts;
    ByteRows<Word> after;
    for (int i = 0; i < kLaneBytes / 2; ++i) {
        const auto front = hn::BitCast(parts, rows[i]);
        const auto back = hn::BitCast(parts, rows[i + kLaneBytes / 2]);
        after[2 * i] = hn::BitCast(kTag, InterleaveLower(parts, front, back));
        after[2 * i + 1] = hn::BitCast(kTag, InterleaveUpper(parts, front, back));
    }
    return after;
}

enum class Towards { kSlices, kGames };

/// Brings the first bytes of all lanes into the first row, and so on, or puts them back.
template <Towards kWay, class Word>
HWY_INLINE void exchange_bytes(ByteRows<Word>& rows) {
    if constexpr (kLanes == 1 || std::constructible_from<Word, Cells>) {
        exchange_blocks<kLaneBits / 2, kByteBits>(rows);
    } else if constexpr (kWay == Towards::kSlices) {
        alignas(16) static constexpr std::array<Cells, 4> kLikeBytesTogether{
            0x0C080400, 0x0D090501, 0x0E0A0602, 0x0F0B0703};
        for (Word& row : rows)
            row = hn::TableLookupBytes(row, hn::LoadDup128(kTag, kLikeBytesTogether.data()));
        rows = riffled<Cells>(riffled<Cells>(rows));
    } else {
        rows = riffled<std::uint8_t>(riffled<std::uint8_t>(rows));
    }
}

template <Towards kWay>
HWY_INLINE void move_bytes(auto load_row, auto store_row) {
    RUINS_UNROLL(8)
    for (int first = 0; first < kByteBits; ++first) {
        ByteRows<decltype(load_row(0))> rows;
        RUINS_UNROLL(4)
        for (int i = 0; i < kLaneBytes; ++i) rows[i] = load_row(first + kByteBits * i);
        exchange_bytes<kWay>(rows);
        RUINS_UNROLL(4)
        for (int i = 0; i < kLaneBytes; ++i) store_row(first + kByteBits * i, rows[i]);
    }
}

/// Transposes the 8 × 8 bits that each byte has in eight rows.
HWY_INLINE void move_bits(auto load_row, auto store_row) {
    RUINS_UNROLL(4)
    for (int first = 0; first < kLaneBits; first += kByteBits) {
        std::array<decltype(load_row(0)), kByteBits> rows;
        RUINS_UNROLL(8)
        for (int i = 0; i < kByteBits; ++i) rows[i] = load_row(first + i);
        exchange_blocks<kByteBits / 2, 1>(rows);
        RUINS_UNROLL(8)
        for (int i = 0; i < kByteBits; ++i) store_row(first + i, rows[i]);
    }
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
