#include "fuzz/os/environment.hpp"

#include <sched.h>

#include <csignal>
#include <filesystem>

#include "fuzz/base/named.hpp"

namespace ruins::os {

std::string setting(const char* variable) {
    const char* const value = std::getenv(variable);
    return value ? value : "";
}

const detail::InstructionSet& chosen_instruction_set() {
    const std::string name = setting("RUINS_TARGET");
    if (name.empty()) return detail::best_instruction_set();
    return find_named(std::span(detail::runnable_instruction_sets()), name, "target");
}

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

int available_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void stop_on_signals(Stop& stop) {
    static Stop* told = nullptr;  // A handler has no other way to it.
    told = &stop;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        const auto before = std::signal(signal, [](int caught) { told->signal = caught; });
        // Under nohup, a hang-up is meant to be ignored.
        if (before == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
    }
}

}  // namespace ruins::os
