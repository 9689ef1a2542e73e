// Nothing else reads /proc about other processes.
#include <sys/resource.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "fuzz/os/watchdog.hpp"

namespace ruins::os {
namespace {

/// The fields of a `stat` file that follow the name, which is in brackets and may hold anything.
/// Empty if the process has gone.
std::vector<std::string> status_in(const fs::path& folder) {
    std::string text;
    std::getline(std::ifstream(folder / "stat"), text, '\0');
    std::istringstream fields(text.substr(text.rfind(')') + 1));
    return {std::istream_iterator<std::string>(fields), {}};
}

void add_children(const fs::path& thread, std::vector<pid_t>& processes) {
    std::ifstream children(thread / "children");
    for (pid_t child = 0; children >> child;) processes.push_back(child);
}

}  // namespace

Usage usage_of_descendants() {
    // As proc(5) numbers them, less 3.
    enum Field { kState = 0, kFirstTime = 11, kLastTime = 14, kResidentPages = 21 };
    Usage usage;
    add_children("/proc/thread-self", usage.processes);
    for (std::size_t i = 0; i < usage.processes.size(); ++i) {
        const fs::path process = "/proc/" + std::to_string(usage.processes[i]);
        const std::vector<std::string> status = status_in(process);
        if (status.size() <= kResidentPages) continue;
        for (int field = kFirstTime; field <= kLastTime; ++field)
            usage.time += Seconds(std::stod(status[field])) / ::sysconf(_SC_CLK_TCK);
        usage.resident_bytes += std::stoull(status[kResidentPages]) * ::getpagesize();
        usage.is_awake |= status[kState] == "R";
        std::error_code gone;
        for (fs::directory_iterator thread(process / "task", gone);
             thread != fs::directory_iterator(); thread.increment(gone)) {
            add_children(*thread, usage.processes);
            if (usage.is_awake) continue;
            const std::vector<std::string> own = status_in(*thread);
            usage.is_awake = !own.empty() && own[kState] == "R";
        }
    }
    return usage;
}

std::uint64_t peak_resident_bytes() {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

}  // namespace ruins::os
