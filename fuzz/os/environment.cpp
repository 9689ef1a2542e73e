#include "fuzz/os/environment.hpp"

#include <sched.h>

#include <csignal>
#include <filesystem>

#include "fuzz/base/text.hpp"

namespace ruins::os {

std::string setting(const char* variable) {
    const char* const value = std::getenv(variable);
    return value ? value : "";
}

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string installed_file(const std::string& name) {
    const auto prefix = std::filesystem::path(own_program()).parent_path().parent_path();
    return (prefix / "lib/ruins" / name).lexically_normal();
}

std::string replay_command(const std::string& finding) {
    return shell_word(std::filesystem::path(own_program()).replace_filename("ruins").string()) +
           " replay " + shell_word(std::filesystem::absolute(finding).string());
}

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
