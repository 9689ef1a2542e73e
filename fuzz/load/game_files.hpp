#pragma once

#include <poll.h>

#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/reader/game_stream.hpp"

namespace ruins::os {

/// Reads a file, or standard input if `path` is "-". Notes go to standard error. The text ends
/// at `stop`, also while a pipe or a terminal has nothing to give.
inline harness::GameReader open_games_until(const Stop& stop, const std::string& path) {
    const std::string name = path == "-" ? "<stdin>" : path;
    const auto file = std::make_shared<Descriptor>(path == "-" ? Descriptor() : open_to_read(path));
    const auto read = [&stop, file, name](std::span<char> block) -> std::size_t {
        constexpr int kPollMilliseconds = 100;
        for (pollfd ready{file->is_open() ? file->get() : STDIN_FILENO, POLLIN, 0};
             !stop.requested();)
            if (::poll(&ready, 1, kPollMilliseconds) > 0) return read_some(ready.fd, block, name);
        return 0;
    };
    return {{name, read}, note};
}

inline harness::GameReader open_games(const std::string& path) {
    static const Stop never;
    return open_games_until(never, path);
}

/// The files in and below `folder` that end in .in or .txt, or have no extension, in order.
inline std::vector<std::string> game_files_in(const fs::path& folder) {
    std::vector<std::string> files;
    for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
        const std::string name = entry->path().filename();
        const fs::path extension = entry->path().extension();
        if (name.starts_with('.') || name.starts_with("README"))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file() &&
                 (extension == ".in" || extension == ".txt" || extension.empty()))
            files.push_back(entry->path());
    }
    std::ranges::sort(files);
    return files;
}

/// `paths`, with each folder's files of games in its place.
inline std::vector<std::string> game_files(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        const auto found = fs::is_directory(path) ? game_files_in(path) : std::vector{path};
        if (found.empty())
            throw std::invalid_argument(path + " holds no file that ends in .in or .txt.");
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

/// Whether somebody types what `path` holds, and so waits for each answer.
inline bool is_typed(const std::string& path) { return path == "-" && ::isatty(STDIN_FILENO) != 0; }

}  // namespace ruins::os
