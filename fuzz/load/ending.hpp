// How a process ended: as a fault of the subject, or as one of the machine, for which nobody is
// accused.
#pragma once

#include "fuzz/os/process.hpp"
#include "fuzz/subject/subject.hpp"

namespace ruins::os {

/// Nothing after Ctrl-C. To return, even with status 0, is a crash here.
std::optional<harness::Fault> fault_in(const Exit& exit, const Limits& limits);

/// What a compiler or an engine is taken to need.
inline constexpr std::uint64_t kUsualAddressSpace = 1 << 30;

/// Throws if `what` died, and this machine gives it too little of something. It may need
/// `address_space` bytes.
void require_sound_machine(const Exit& exit, std::string_view what, std::uint64_t address_space);

}  // namespace ruins::os
