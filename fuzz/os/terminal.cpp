#include "fuzz/os/terminal.hpp"

#include <cstdio>
#include <mutex>

#include "fuzz/os/environment.hpp"
#include "fuzz/os/files.hpp"

namespace ruins::os {
namespace {

bool is_terminal(int descriptor) { return ::isatty(descriptor) != 0 && setting("TERM") != "dumb"; }

/// Writes to standard error, first erasing the progress line if there is one.
void write_status(const std::string& text, bool is_progress) {
    static std::mutex mutex;
    static bool progress_shown = false;
    const std::scoped_lock lock(mutex);
    const bool erase = std::exchange(progress_shown, is_progress);
    std::fputs(((erase ? "\r\033[K" : "") + text).c_str(), stderr);
}

}  // namespace

void print(std::string_view text) {
    show_progress("");
    write_all(STDOUT_FILENO, text, "to standard output");
}

void note(std::string_view line) { write_status(printable(line) + '\n', false); }

void show_progress(std::string_view line) {
    static const bool enabled = is_terminal(STDERR_FILENO);
    if (enabled) write_status(printable(line), !line.empty());
}

bool output_has_colour() { return is_terminal(STDOUT_FILENO) && setting("NO_COLOR").empty(); }

}  // namespace ruins::os
