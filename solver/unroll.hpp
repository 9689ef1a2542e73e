#pragma once

#include <hwy/base.h>

// Unrolls the next loop, except under AddressSanitizer: with a check on every access, the unrolled
// circuits take clang more than ten minutes to compile.
#if HWY_IS_ASAN
#define RUINS_UNROLL(factor)
#else
#define RUINS_UNROLL(factor) HWY_UNROLL(factor)
#endif
