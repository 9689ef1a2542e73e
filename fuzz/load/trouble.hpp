// Failures that are the machine's and not the solution's. Each is thrown, so nobody is accused.
#pragma once

#include "fuzz/check/solution.hpp"

namespace ruins::os {

/// Throws if `run`, of `what`, failed for want of memory, disk, descriptors or processes.
void require_sound_machine(const check::Run& run, std::string_view what);

/// Throws if `run` failed for want of a module or library that `program` does not have.
void require_packages(const check::Run& run, const std::string& program);

[[noreturn]] void throw_not_started(const std::string& program, int error);

}  // namespace ruins::os
