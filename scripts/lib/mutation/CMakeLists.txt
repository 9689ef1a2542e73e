# The solver and its short tests, as scripts/mutate builds them at the top of a copy of the tree.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CXX_COMPILER clang++-19)
project(mutants LANGUAGES CXX)

# Whatever the environment says.
set(CMAKE_CXX_COMPILER_LAUNCHER "")
set(CMAKE_CXX_FLAGS "")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-O0 -w -Wfatal-errors -fno-crash-diagnostics)
add_compile_definitions(_GLIBCXX_ASSERTIONS RUINS_KEEP_LOOPS RUINS_CORPUS="corpus")
include_directories(. solver/include solver/types)
set(headers <bits/stdc++.h> <gtest/gtest.h>)
find_program(gold ld.gold)
if(gold)
  add_link_options(-fuse-ld=gold)
endif()

if(CMAKE_BUILD_TYPE STREQUAL "quick")
  file(READ /proc/cpuinfo cpu)
  if(cpu MATCHES " avx2 ")
    add_compile_options(-march=haswell -maes)
  endif()
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
  # Highway then reads no file twice. So it can be precompiled, and files compiled as one.
  list(APPEND headers <hwy/foreach_target.h> <hwy/highway.h>)
  if(NOT CMAKE_UNITY_BUILD)
    # Their tables take longer to compile than most files do.
    file(GLOB common_headers solver/bitboard/deposit.hpp solver/engines/engines.hpp)
    list(APPEND headers ${common_headers})
  endif()
else()
  set(CMAKE_CXX_FLAGS "-fsanitize=address,shift,signed-integer-overflow -fno-sanitize-recover=all")
  # One lane, eight and sixteen: the solver has no code that only the other instruction sets run.
  # Without HWY_BROKEN_EMU128, clang would emulate four lanes where g++ takes one.
  set(scalable "HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
  add_compile_definitions(
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|(HWY_AVX3-1)|${scalable})" HWY_BROKEN_EMU128=1)
endif()

file(GLOB_RECURSE sources solver/*.cpp)
add_library(solver OBJECT ${sources})
target_precompile_headers(solver PRIVATE ${headers})

# The reference and the harness come compiled, so that no mutant changes them.
file(GLOB harness *.a)
foreach(name engines library solver_parts)
  add_executable(${name} props/unit/${name}_test.cpp)
  target_precompile_headers(${name} REUSE_FROM solver)
  target_link_libraries(${name} solver
    -Wl,--start-group ${harness} -Wl,--end-group gtest_main gtest fmt hwy icuuc)
endforeach()
