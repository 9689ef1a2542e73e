# The game's types alone: all that the reference engines may see of the solver.
add_library(ruins_types INTERFACE)
add_library(ruins::types ALIAS ruins_types)
target_include_directories(ruins_types INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/types>)
set_target_properties(ruins_types PROPERTIES EXPORT_NAME types)
target_compile_features(ruins_types INTERFACE cxx_std_20)

set(vector_engines engines/batch.cpp engines/simd.cpp)
add_library(ruins_solver STATIC
  bitboard/packing.cpp cpu/instruction_set.cpp engines/scalar.cpp play.cpp text.cpp
  ${vector_engines})
add_library(ruins::solver ALIAS ruins_solver)
set_target_properties(ruins_solver PROPERTIES EXPORT_NAME solver POSITION_INDEPENDENT_CODE ON)
target_include_directories(ruins_solver PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(ruins_solver PUBLIC ruins::types PRIVATE hwy::hwy)
# The engines keep vectors in arrays, which vectors of run-time size do not allow. The forms
# of AVX-512 after Ice Lake's would each take as long again to compile, for nothing that we use.
target_compile_definitions(ruins_solver PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|(HWY_AVX3_DL-1))")
# Merging neighbouring 32-bit stores and loads into vectors only defeats store forwarding here.
set_source_files_properties(${vector_engines} PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
# g++ would split each chain of XORs with table rows, at the cost of a load for each part.
set_property(SOURCE engines/scalar.cpp engines/simd.cpp APPEND PROPERTY
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-reassoc>)

if(CMAKE_BUILD_TYPE STREQUAL "Coverage")
  # Highway includes these files again from a system header, which would hide all targets but one.
  target_compile_options(ruins_solver PRIVATE -mllvm -system-headers-coverage)
  target_compile_definitions(ruins_solver PRIVATE RUINS_KEEP_LOOPS)
endif()

include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/ruins)
write_basic_package_version_file(ruins-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS ruins_solver ruins_types EXPORT ruins-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/ruins/engine.h include/ruins/solver.hpp types/ruins/game.hpp
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ruins)
install(EXPORT ruins-targets NAMESPACE ruins:: DESTINATION ${package_directory})
configure_package_config_file(ruins-config.cmake.in ruins-config.cmake
  INSTALL_DESTINATION ${package_directory} NO_CHECK_REQUIRED_COMPONENTS_MACRO
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR)
install(FILES ruins-build.cmake ruins-engine.cmake ${CMAKE_CURRENT_BINARY_DIR}/ruins-config.cmake
        ${CMAKE_CURRENT_BINARY_DIR}/ruins-config-version.cmake DESTINATION ${package_directory})

include(ruins-engine.cmake)
set_property(GLOBAL PROPERTY RUINS_ENGINE_INCLUDE ${CMAKE_CURRENT_SOURCE_DIR}/include)
