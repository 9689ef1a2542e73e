// An external engine in a process of its own, under a watchdog. It can crash, hang, print or exit,
// and harm nothing but its verdict.
#pragma once

#include "fuzz/os/files.hpp"
#include "fuzz/subject/external.hpp"

namespace ruins::os {

/// `file` is what the user calls `library`. `patience` is the processor time that a game may take.
/// Throws unless the library is an engine. Forks, so no other thread may be running.
harness::External external_in_own_process(const fs::path& file,
                                          const std::shared_ptr<const fs::path>& library,
                                          Seconds patience, const Stop& stop);

}  // namespace ruins::os
