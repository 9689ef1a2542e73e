#pragma once

#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/reader/game_stream.hpp"

namespace ruins::os {

/// Reads a file, or standard input if `path` is "-". Notes go to standard error.
inline harness::GameReader open_games(const std::string& path) {
    const std::string name = path == "-" ? "<stdin>" : path;
    const auto file = std::make_shared<Descriptor>(path == "-" ? Descriptor() : open_to_read(path));
    const auto read = [file, name](std::span<char> block) {
        return read_some(file->is_open() ? file->get() : STDIN_FILENO, block, name);
    };
    return {{name, read}, note};
}

/// Whether somebody types what `path` holds, and so waits for each answer.
inline bool is_typed(const std::string& path) { return path == "-" && ::isatty(STDIN_FILENO) != 0; }

}  // namespace ruins::os
