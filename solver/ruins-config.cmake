include(CMakeFindDependencyMacro)
find_dependency(hwy 1.0)
include(${CMAKE_CURRENT_LIST_DIR}/ruins-targets.cmake)
