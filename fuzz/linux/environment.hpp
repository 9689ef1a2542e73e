#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace ruins::system {

/// The value of an environment variable; empty if it is not set.
inline std::string setting(const char* variable) {
    const char* const value = std::getenv(variable);
    return value ? value : "";
}

/// The path of the running program.
inline std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace ruins::system
