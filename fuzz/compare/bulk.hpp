// The bulk comparison: only the outcomes of the quickest engines, on games that are made packed.
// A seeded sample of the games goes through the step comparison with the whole line-up.
#pragma once

#include <memory>

#include "fuzz/compare/finding.hpp"

namespace ruins::harness {

/// A few seconds of work.
inline constexpr std::uint64_t kDefaultBulkGames = 5'000'000;
inline constexpr std::uint64_t kDefaultBulkGamesWithExternals = 200'000;

struct BulkFeed {
    std::uint64_t seed;
    Share share;
};

/// The reference, the engines that play in bulk, then the plant.
Engines bulk_line_up(const Engines& all, std::string_view plant = "");

std::unique_ptr<Checker> bulk_checker(const BulkFeed& feed, const Engines& engines,
                                      const InstructionSet& set, AtFinding at_finding);

}  // namespace ruins::harness
