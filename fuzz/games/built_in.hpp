#pragma once

#include <ruins/game.hpp>

#include <vector>

namespace ruins::harness {

inline constexpr std::uint64_t kStatementExamples = 2;

/// The statement's examples, then the traps: corpus/examples and corpus/traps, compiled in.
std::vector<Game> built_in_games();

/// Those, then the rest of the corpus: the mistakes' games, the fuzzers' and the regressions. Many
/// are not legal.
std::vector<Game> stored_games();

/// Illegal games get a legal K and the longest legal wall, and are dropped if that is not enough.
std::vector<Game> made_legal(std::vector<Game> games);

}  // namespace ruins::harness
