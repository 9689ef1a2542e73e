// The values that flags take. Each function throws std::invalid_argument, saying what it expects.
#pragma once

#include "fuzz/cli/commands.hpp"

namespace ruins::cli {

std::uint64_t parse_seed(std::string_view text);
std::uint64_t parse_count(std::string_view text);
int parse_jobs(std::string_view text);
system::Seconds parse_duration(std::string_view text);
std::uint64_t parse_size(std::string_view text);
Shard parse_shard(std::string_view text);
std::string parse_path(std::string_view text);
report::Language parse_language(std::string_view text);

/// Korean in a Korean locale, and otherwise English.
report::Language language_of_locale();

}  // namespace ruins::cli
