// Most of the time that a C++ solution takes to check goes to compiling its first header. Once the
// same one has been met twice, it is kept precompiled under $XDG_CACHE_HOME/ruins.
#pragma once

#include "fuzz/linux/build.hpp"

namespace ruins::os {

/// The flags that let the compiler find that header, if there is one. It checks by itself that the
/// header fits the source's macros and `flags`, and otherwise reads the plain one.
Words precompiled_header(const Build& build, const Words& flags);

}  // namespace ruins::os
