#pragma once

#include "fuzz/linux/process.hpp"

namespace ruins::os {

inline constexpr const char* kInputFile = "input.txt";
inline constexpr std::uint64_t kLargestFile = 256 << 20;

struct WardenFiles {
    int socket;  ///< Brings Limits for each run and takes back its Exit. Any message ends a run.
    int output;
    int errors;
};

/// The whole life of a freshly forked warden. It ends when the other end of the socket closes.
[[noreturn]] void serve_as_warden(const Command& command, const fs::path& scratch,
                                  const WardenFiles& files) noexcept;

}  // namespace ruins::os
