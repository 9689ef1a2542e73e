if(RUINS_BUILD_TESTS)
  find_package(benchmark REQUIRED)
else()
  find_package(benchmark QUIET)
  if(NOT benchmark_FOUND)
    message(WARNING "Google Benchmark is missing, so `ruins bench` will not work.")
    return()
  endif()
endif()

add_library(ruins_jobs STATIC jobs.cpp workload.cpp)
target_link_libraries(ruins_jobs PUBLIC ruins_hot benchmark::benchmark)

add_library(outside_engine MODULE outside_engine.cpp)
target_link_libraries(outside_engine PRIVATE ruins::solver)
add_dependencies(ruins_jobs outside_engine)
target_compile_definitions(ruins_jobs PRIVATE RUINS_OUTSIDE_ENGINE="$<TARGET_FILE:outside_engine>")

add_executable(ruins-bench main.cpp)
target_link_libraries(ruins-bench PRIVATE ruins_jobs)

add_executable(ruins-bench-once once.cpp)
target_link_libraries(ruins-bench-once PRIVATE ruins_jobs)
# Callgrind must find this name in a stripped package too.
target_link_options(ruins-bench-once PRIVATE LINKER:--export-dynamic-symbol=counted_play)

install(TARGETS ruins-bench ruins-bench-once)
