// Gives a library its board and wall read-only, each between two pages that it may not touch.
#pragma once

#include "fuzz/subject/call_buffer.hpp"

namespace ruins::os {

/// The process has one set, which handles SIGSEGV. A stray access is noted and then let through,
/// as the answer tells whether it is a bug of its own or the effect of wrong play.
harness::Inputs& guarded_inputs();

}  // namespace ruins::os
