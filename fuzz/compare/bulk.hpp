// The bulk comparison: only the outcomes of the quickest engines, on games that are made packed.
// A seeded sample of the games goes through the step comparison with the whole line-up.
#pragma once

#include <memory>

#include "fuzz/compare/checker.hpp"

namespace ruins::harness {

/// A few seconds of work.
inline constexpr std::uint64_t kDefaultBulkGames = 5'000'000;
inline constexpr std::uint64_t kDefaultBulkGamesWithLibraries = 200'000;

struct BulkFeed {
    std::uint64_t seed;
    Share share;
};

/// The reference, the engines that play in bulk, then the plant.
Subjects bulk_line_up(const Subjects& all, std::string_view plant = "");

std::unique_ptr<Checker> bulk_checker(const BulkFeed& feed, const Subjects& subjects,
                                      const InstructionSet& set, const Limits& limits,
                                      AtFinding at_finding);

}  // namespace ruins::harness
