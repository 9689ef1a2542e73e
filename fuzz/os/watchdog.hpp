#pragma once

#include "fuzz/os/process.hpp"

namespace ruins::os {

inline constexpr const char* kInputFile = "input.txt";
inline constexpr std::uint64_t kLargestFile = 256 << 20;

struct WatchdogFiles {
    int socket;  ///< Brings Limits for each run and takes back its Exit. Any message ends a run.
    int output;
    int errors;
};

/// The whole life of a freshly forked watchdog. It ends when the other end of the socket closes.
[[noreturn]] void serve_as_watchdog(const Command& command, const fs::path& scratch,
                                    const WatchdogFiles& files) noexcept;

}  // namespace ruins::os
