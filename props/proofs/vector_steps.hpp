// The steps of the vector engines, for one instruction set, with plain numbers for arguments. So a
// lemma about them is written once, and holds each instruction set to it.
#pragma once

#include <string>
#include <vector>

#include "solver/bitboard/packing.hpp"
#include "solver/engines/best_move.hpp"

namespace ruins::props {

using Words = std::vector<detail::Cells>;

/// Vectors stand one after another in Words.
struct VectorSteps {
    int lanes;

    /// From one plane of each game of a round to one vector for each cell, and back.
    Words (*slice)(const Words& planes);
    Words (*unslice)(const Words& cells);
    bool (*no_game)(const Words& slice);

    detail::Planes<detail::PerMove<detail::Cells>> (*make_every_move)(const detail::Bitboard&);
    /// The largest key of moves that make `holes` vanish. Their keys go to `keys`.
    int (*largest_key)(const detail::PerMove<detail::Cells>& holes,
                       detail::PerMove<detail::Cells>& keys);

    /// Each of these replaces every word with its answer.
    void (*count)(Words& cells);
    void (*has_next_wave)(Words& ledgers, detail::Cells holes);
    void (*has_next_turn)(Words& ledgers);

    /// Puts `values` in the order of the Selection of the lanes not 0 in `kept`, and gives its
    /// size.
    std::size_t (*select)(const Words& kept, Words& values);

    /// The pieces that batch draws for `holes`, in their places.
    detail::Bitboard (*draw)(const detail::Walls&, detail::Cells position, detail::Cells holes,
                             bool pdep);

    std::string name{};
};

/// One for each instruction set that this CPU runs.
std::vector<VectorSteps> vector_steps();

}  // namespace ruins::props
