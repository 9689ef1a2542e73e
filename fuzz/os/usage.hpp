// What the processes under this one are doing. Nothing else reads /proc about them.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "fuzz/base/stop.hpp"

namespace ruins::os {

struct Usage {
    std::vector<pid_t> processes;
    Seconds time{};  ///< On a processor, with that of the children that they have waited for.
    std::uint64_t resident_bytes = 0;
    bool is_awake = false;  ///< Whether any thread has a core, or is waiting for one.
};

/// For a process with one thread.
Usage usage_of_descendants();

/// Of this process itself.
std::uint64_t peak_resident_bytes();

}  // namespace ruins::os
