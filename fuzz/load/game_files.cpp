#include "fuzz/load/game_files.hpp"

#include "fuzz/base/errors.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"

namespace ruins::os {

harness::GameReader open_games(const std::string& path) {
    const bool is_stdin = path == "-";
    const std::string name = is_stdin ? "<stdin>" : path;
    const auto file = std::make_shared<Descriptor>(is_stdin ? Descriptor() : open_to_read(path));
    const auto read = [file, name](std::span<char> block) -> std::size_t {
        const ssize_t got =
            ::read(file->is_open() ? file->get() : STDIN_FILENO, block.data(), block.size());
        if (got < 0) throw_errno("cannot read " + name);
        return got;
    };
    return {{name, read}, note};
}

bool is_typed(const std::string& path) { return path == "-" && ::isatty(STDIN_FILENO) != 0; }

}  // namespace ruins::os
