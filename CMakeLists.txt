cmake_minimum_required(VERSION 3.25)
project(ruins VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Solver and stress-testing harness for Ancient Ruin Exploration")

option(RUINS_BUILD_TOOLS "Build the ruins program, and all that is installed with it" ${PROJECT_IS_TOP_LEVEL})
option(RUINS_BUILD_TESTS "Build the tests and our fuzz targets" ${RUINS_BUILD_TOOLS})
option(RUINS_LIBFUZZER "Link the fuzz targets with libFuzzer (needs clang)" OFF)
option(RUINS_UNITY "Compile each folder of the harness as one file" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
set(CMAKE_COMPILE_WARNING_AS_ERROR $ENV{RUINS_WARNINGS_AS_ERRORS})
find_package(hwy 1.0 REQUIRED)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64" AND hwy_VERSION VERSION_LESS 1.0.4)
  # This Highway's NEON inlines only into code that may use AES. None of ours does use it.
  add_compile_options(-march=armv8-a+crypto)
endif()
include_directories(${PROJECT_SOURCE_DIR})
include(GNUInstallDirs)

# Sets `variable` to the files that match. Watching their folders, not the patterns, lets a build
# with nothing to do say so beforehand.
function(find_files variable)
  file(GLOB files ${ARGN})
  list(TRANSFORM ARGN REPLACE "/[^/]*$" "")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

add_subdirectory(solver)
if(RUINS_BUILD_TOOLS)
  add_subdirectory(reference)
  add_subdirectory(fuzz)
  add_subdirectory(bench)
  if(RUINS_BUILD_TESTS)
    enable_testing()
    add_subdirectory(props)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md README.ko.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
  install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The ruins maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Debian can hold only one version of libomp-dev, so this asks for that of the presets first.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS g++ git valgrind python3 python3-jinja2
    python3-pygal python3-scipy "clang-19 | clang" "libclang-rt-19-dev | libclang-rt-dev"
    "libomp-19-dev | libomp-dev" "llvm-19 | llvm")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, libhwy-dev")
  include(CPack)
endif()
