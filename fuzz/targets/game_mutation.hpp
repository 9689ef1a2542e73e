// libFuzzer's mutation hooks, for the one file of a target whose inputs are games. It defines
// kMostGames.
#pragma once

#include "fuzz/targets/mutator.hpp"
#include "fuzz/targets/support.hpp"

extern const std::size_t kMostGames;

extern "C" [[gnu::used]] inline std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data,
                                                                    std::size_t size,
                                                                    std::size_t max_size,
                                                                    unsigned seed) {
    return ruins::fuzzing::mutate_games({data, max_size}, size, seed, kMostGames);
}

extern "C" [[gnu::used]] inline std::size_t LLVMFuzzerCustomCrossOver(
    const std::uint8_t* first, std::size_t first_size, const std::uint8_t* second,
    std::size_t second_size, std::uint8_t* out, std::size_t max_size, unsigned seed) {
    using namespace ruins::fuzzing;
    return cross_games(as_text(first, first_size), as_text(second, second_size), {out, max_size},
                       seed, kMostGames);
}
