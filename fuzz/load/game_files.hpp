#pragma once

#include "fuzz/reader/game_stream.hpp"

namespace ruins::os {

/// Reads a file, or standard input if `path` is "-". Notes go to standard error.
harness::GameReader open_games(const std::string& path);

/// Whether somebody types what `path` holds, and so waits for each answer.
bool is_typed(const std::string& path);

}  // namespace ruins::os
