// A library in processes of its own. It can crash, hang, print or exit, and harm only its verdict.
#pragma once

#include "fuzz/os/files.hpp"
#include "fuzz/subject/subject.hpp"

namespace ruins::os {

/// A subject for each function of `library`, which was made from the user's `file`. Throws unless
/// it is an engine. Forks, so no other thread may be running.
harness::Subjects library_in_own_processes(const fs::path& file,
                                           const std::shared_ptr<const fs::path>& library,
                                           const Stop& stop);

}  // namespace ruins::os
