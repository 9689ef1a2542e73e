// Mutation and crossover that keep contest text playable. Each returns the size that it wrote.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace ruins::fuzzing {

/// Changes the text in the first `size` bytes of `buffer`, to at most `most_games` games.
std::size_t mutate_games(std::span<std::uint8_t> buffer, std::size_t size, unsigned seed,
                         std::size_t most_games);

std::size_t cross_games(std::string_view first, std::string_view second,
                        std::span<std::uint8_t> buffer, unsigned seed, std::size_t most_games);

}  // namespace ruins::fuzzing
