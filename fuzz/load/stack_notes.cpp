#include "fuzz/load/stack_notes.hpp"

#include <dlfcn.h>
#include <unwind.h>

#include <csignal>
#include <sstream>

#include "fuzz/base/text.hpp"
#include "fuzz/load/build.hpp"
#include "fuzz/load/engine_builds.hpp"

namespace ruins::os {
namespace {

std::uintptr_t library_start = 0;
std::atomic<bool> was_asked = false;

void note_place(std::uintptr_t offset) {
    std::array<char, 32> text{};
    const char* const end = fmt::format_to(text.data(), "{}at {:x}\n", kNote, offset);
    std::ignore = ::write(STDERR_FILENO, text.data(), end - text.data());
}

void note_stack() {
    const auto note_frame = [](_Unwind_Context* frame, void* left) {
        constexpr std::uintptr_t kLargestLibrary = 1 << 30;
        int is_exact = 0;
        const std::uintptr_t offset = _Unwind_GetIPInfo(frame, &is_exact) - library_start;
        // A return address may belong to the line after the call.
        if (offset < kLargestLibrary) note_place(is_exact != 0 ? offset : offset - 1);
        return --*static_cast<int*>(left) > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    int frames_left = 40;
    note_place(0);
    _Unwind_Backtrace(note_frame, &frames_left);
}

void on_signal(int number) {
    note_stack();
    was_asked = true;
    if (number == SIGQUIT) return;
    std::signal(number, SIG_DFL);
    ::raise(number);
}

}  // namespace

void note_stacks(const void* function) {
    Dl_info library{};
    ::dladdr(function, &library);
    library_start = reinterpret_cast<std::uintptr_t>(library.dli_fbase);
    std::vector numbers{SIGQUIT, SIGABRT, SIGILL, SIGTRAP};
    // ASan has more to say of the other signals, and calls back before it ends the process.
    if (void* const set_callback = ::dlsym(RTLD_DEFAULT, "__sanitizer_set_death_callback")) {
        reinterpret_cast<void (*)(void (*)())>(set_callback)(note_stack);
    } else {
        static std::array<char, 1 << 16> room;
        const stack_t spare{.ss_sp = room.data(), .ss_flags = 0, .ss_size = room.size()};
        ::sigaltstack(&spare, nullptr);
        numbers.insert(numbers.end(), {SIGSEGV, SIGBUS, SIGFPE});
    }
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK | SA_RESTART;
    for (const int number : numbers) ::sigaction(number, &action, nullptr);
}

bool was_asked_for_stack() { return was_asked; }

bool is_users_source(std::string_view path) {
    return path.starts_with('/') && !line_with(path, {"/rustc/", "/usr/include/", "/usr/lib/"});
}

void locate(harness::Fault& fault, std::string errors, const fs::path& binary, const Stop& stop,
            const std::string& file) {
    const Words offsets = take_lines(errors, std::string(kNote) + "at ");
    if (offsets.empty() || !find_program("addr2line")) return;
    std::istringstream lines(
        output_of("addr2line", "binutils", joined({"-a", "-i", "-e", binary}, offsets), stop));
    // A stack holds places by their number in this list. Each begins with the offset 0.
    std::vector<std::pair<std::string, int>> places;
    std::vector<Stack> stacks;
    for (std::string line; std::getline(lines, line);) {
        if (line == "0x0000000000000000") stacks.emplace_back();
        const std::size_t colon = line.rfind(':');
        const bool counts = file.empty() ? is_users_source(line) : line.find(file) < colon;
        if (!counts || stacks.empty()) continue;
        const std::pair place(line.substr(0, colon), std::atoi(&line[colon + 1]));
        if (place.second == 0) continue;
        stacks.back().push_back(std::ranges::find(places, place) - places.begin());
        if (stacks.back().back() == std::ssize(places)) places.push_back(place);
    }
    const Stack shared = lines_in(stacks);
    if (shared.empty()) return;
    fault.file = fs::path(places[shared.front()].first).lexically_normal();
    fault.lines.clear();
    for (const int place : shared) fault.lines.push_back(places[place].second);
}

}  // namespace ruins::os
