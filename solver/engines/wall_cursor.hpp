// How far a game has come along its wall, for the engines that play one game at a time.
#pragma once

#include <utility>

namespace ruins::detail {

template <class Word>
struct WallCursor {
    Word position;
    Word turn_begin;
    Word end;

    void take(const Word& pieces) { position = position + pieces; }

    auto exhausted() const { return position > end; }

    /// Returns the turn's score, which is the number of pieces that it took.
    Word end_turn() { return position - std::exchange(turn_begin, position); }
};

}  // namespace ruins::detail
