// The relic rule, written once for integers, vectors and the prover's terms. Like every -inl file,
// it is compiled once for each Highway set, so its include guard toggles.
#if defined(RUINS_RELICS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUINS_RELICS_INL
#undef RUINS_RELICS_INL
#else
#define RUINS_RELICS_INL
#endif

#include <hwy/highway.h>

#include <concepts>

#include "solver/bitboard/geometry.hpp"
#include "solver/cpu/unroll.hpp"

HWY_BEFORE_NAMESPACE();
namespace ruins::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A Word has &, | and ^, and these four, which vectors get from Highway under the same names.
template <int kBits>
constexpr Cells ShiftLeft(Cells word) {
    return word << kBits;
}

template <int kBits>
constexpr Cells ShiftRight(Cells word) {
    return word >> kBits;
}

constexpr Cells AndNot(Cells excluded, Cells word) { return word & ~excluded; }

template <class Word>
HWY_INLINE Word constant(Cells cells) {
    if constexpr (std::constructible_from<Word, Cells>)
        return Word(cells);
    else
        return hn::Set(hn::DFromV<Word>(), cells);
}

/// Where two sets of planes hold different pieces.
template <class Word>
HWY_INLINE Word differing(const Planes<Word>& a, const Planes<Word>& b) {
    return (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]);
}

template <class Word>
HWY_INLINE Word at_least_two(const Word& a, const Word& b, const Word& c, const Word& d) {
    return (a & b) | (c & d) | ((a | b) & (c | d));
}

/// A link joins two equal neighbours. Its bit is that of the lower, or the left, of the two.
template <class Word>
struct Links {
    Word up;
    Word right;
};

template <int kDirection, class Word>
HWY_INLINE Word links_towards(const Planes<Word>& board, Cells has_neighbour) {
    const Planes<Word> neighbours{ShiftRight<kDirection>(board[0]),
                                  ShiftRight<kDirection>(board[1]),
                                  ShiftRight<kDirection>(board[2])};
    return AndNot(differing(board, neighbours), constant<Word>(has_neighbour));
}

template <class Word>
HWY_INLINE Links<Word> equal_neighbours(const Planes<Word>& board) {
    return {links_towards<kUp>(board, kHasCellAbove),
            links_towards<kRight>(board, kHasCellOnRight)};
}

template <class Word>
HWY_INLINE Word linked_twice(const Links<Word>& links) {
    return at_least_two(links.up, ShiftLeft<kUp>(links.up), links.right,
                        ShiftLeft<kRight>(links.right));
}

template <class Word>
HWY_INLINE Word ends_of(const Links<Word>& links) {
    return (links.up | ShiftLeft<kUp>(links.up)) | (links.right | ShiftLeft<kRight>(links.right));
}

/// Both ends of every link that has an end in `cells`.
template <class Word>
HWY_INLINE Word spread(const Word& cells, const Links<Word>& links) {
    return ends_of<Word>({links.up & (cells | ShiftRight<kUp>(cells)),
                          links.right & (cells | ShiftRight<kRight>(cells))});
}

/// The cells that belong to a relic. In a group of three or more, every link meets another, and in
/// a pair none does, so no flood fill is needed.
template <class Word>
HWY_INLINE Word relic_cells(const Links<Word>& links) {
    const Word down = ShiftLeft<kUp>(links.up);
    const Word left = ShiftLeft<kRight>(links.right);
    const Word vertical = links.up | down;
    const Word horizontal = links.right | left;
    return ends_of<Word>(
        {links.up & ((horizontal | down) | ShiftRight<kUp>(horizontal | links.up)),
         links.right & ((vertical | left) | ShiftRight<kRight>(vertical | links.right))});
}

template <class Word>
HWY_INLINE Word relic_cells(const Planes<Word>& board) {
    return relic_cells(equal_neighbours(board));
}

}  // namespace ruins::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
