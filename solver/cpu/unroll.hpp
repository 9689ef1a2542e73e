// The circuits are loops over constant tables, which unrolling and inlining turn into bare gates.
// Instrumented builds and the proofs keep the loops: with a check, a counter or a call on every
// access, the gates take more than ten minutes to compile.
#pragma once

#include <hwy/base.h>

#if HWY_IS_ASAN || defined(RUINS_KEEP_LOOPS)
#define RUINS_UNROLL(factor)
#define RUINS_INLINE HWY_NOINLINE
#else
#define RUINS_UNROLL(factor) HWY_UNROLL(factor)
#define RUINS_INLINE HWY_INLINE
#endif
