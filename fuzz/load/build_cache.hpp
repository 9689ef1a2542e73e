// What many builds would compile alike is kept under $XDG_CACHE_HOME. A cache that cannot be
// written only costs time.
#pragma once

#include "fuzz/load/build.hpp"

namespace ruins::os {

/// The flags that spare the compiler the large headers with which the source begins. They are
/// precompiled the second time that they are met, as that costs more than one build saves.
Words precompiled_headers(const Build& build, const Words& flags);

/// Compiles `source`, which is C, into `output` in the build's directory. False if that fails.
bool compile_or_fetch(const Build& build, const std::string& source, const Words& flags,
                      const std::string& output);

}  // namespace ruins::os
