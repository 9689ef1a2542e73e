# Another project that uses the library and tests an engine: from a git URL if one is given, or else as installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(RUINS_URL)
  include(FetchContent)
  FetchContent_Declare(ruins GIT_REPOSITORY ${RUINS_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ruins)
else()
  find_package(ruins 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ruins::solver)

enable_testing()
ruins_add_engine(mine SOURCES ${ENGINE} ARGUMENTS --games 100)
