// How an engine tells what it did. A set of cells is one bit a cell, in refill order:
//
//            column 0  1  2  3  4
//        row 0      4  9 14 19 24
//            1      3  8 13 18 23
//            2      2  7 12 17 22
//            3      1  6 11 16 21
//            4      0  5 10 15 20
//
// A board is three such sets, one for each bit of its pieces. This file holds no rule.
#pragma once

#include <ruins/game.hpp>

#include <vector>

namespace ruins::detail {

inline constexpr int kCells = kSide * kSide;
inline constexpr int kPlanes = 3;

using Cells = std::uint32_t;

template <class Word>
using Planes = std::array<Word, kPlanes>;

using Bitboard = Planes<Cells>;

constexpr int cell_index(int row, int column) { return kSide * column + (kSide - 1 - row); }

constexpr Cells cell_at(int row, int column) { return Cells{1} << cell_index(row, column); }

constexpr Piece piece_at(const Bitboard& board, int index) {
    unsigned piece = 0;
    for (int plane = 0; plane < kPlanes; ++plane) piece |= (board[plane] >> index & 1U) << plane;
    return static_cast<Piece>(piece);
}

/// A row's bits lie 5 apart in a plane, and 8 apart in its pieces. One product takes them from the
/// one spacing to the other: it adds up a copy for each column, and no two copies share a bit.
inline constexpr Cells kRowInPlane = 0b00001'00001'00001'00001'00001;
inline constexpr std::uint64_t kRowInPieces = 0x01'01'01'01'01;
inline constexpr std::uint64_t kCopies = 0b001'001'001'001'001;
inline constexpr int kLastCopy = 12;

constexpr Bitboard to_bitboard(const Board& board) {
    Bitboard bits{};
    for (int row = 0; row < kSide; ++row) {
        std::uint64_t pieces = 0;
        for (int column = 0; column < kSide; ++column)
            pieces |= std::uint64_t{board[row][column]} << 8 * column;
        for (int plane = 0; plane < kPlanes; ++plane)
            bits[plane] |= ((pieces >> plane & kRowInPieces) * kCopies >> kLastCopy & kRowInPlane)
                           << cell_index(row, 0);
    }
    return bits;
}

[[gnu::always_inline]] constexpr Board to_board(const Bitboard& bits) {
    Board board{};
    for (int row = 0; row < kSide; ++row) {
        std::uint64_t pieces = 0;
        for (int plane = 0; plane < kPlanes; ++plane)
            pieces |= ((bits[plane] >> cell_index(row, 0) & kRowInPlane) * kCopies & kRowInPieces)
                      << plane;
        for (int column = 0; column < kSide; ++column)
            board[row][column] = static_cast<Piece>(pieces >> 8 * column);
    }
    return board;
}

struct Move {
    std::uint8_t quarter_turns = 0;  ///< Clockwise, 1 to 3.
    std::uint8_t row = 0;            ///< Of the centre, from 0: 1 to 3.
    std::uint8_t column = 0;
    std::uint8_t padding = 0;  ///< Named, so that equal steps are equal bytes.

    static constexpr Move of(int quarter_turns, int row, int column) {
        return {static_cast<std::uint8_t>(quarter_turns), static_cast<std::uint8_t>(row),
                static_cast<std::uint8_t>(column)};
    }

    friend constexpr bool operator==(const Move&, const Move&) = default;
};

/// A move or a wave, and the state that it leaves.
struct Step {
    Move move{};         ///< Zero for a wave.
    Cells vanished = 0;  ///< Zero for a move.
    Bitboard board{};    ///< After the rotation, or after the refill.
    int wall_used = 0;

    constexpr bool is_move() const { return move.quarter_turns != 0; }

    friend constexpr bool operator==(const Step&, const Step&) = default;
};

/// Every step of one game. A dead turn has none, nor has a wave that the wall cannot refill.
using Trace = std::vector<Step>;

/// The observer for timed play: an engine tests kWatching first, so reporting compiles away.
struct Unobserved {
    static constexpr bool kWatching = false;
    void record(std::size_t /*game*/, const Step& /*step*/) const {}
};

/// The observer that appends each game's steps to that game's trace.
struct Recorder {
    static constexpr bool kWatching = true;
    std::span<Trace> traces;
    void record(std::size_t game, const Step& step) const { traces[game].push_back(step); }
};

/// Where an engine puts its results: one outcome a game, and one trace a game or none at all.
struct Results {
    std::span<Outcome> outcomes;
    std::span<Trace> traces{};
};

}  // namespace ruins::detail
