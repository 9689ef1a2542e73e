find_package(benchmark REQUIRED)

add_library(ruins_jobs STATIC jobs.cpp workload.cpp)
target_link_libraries(ruins_jobs PUBLIC ruins_hot benchmark::benchmark)

add_executable(ruins-bench main.cpp)
target_link_libraries(ruins-bench PRIVATE ruins_jobs)

add_executable(ruins-bench-once once.cpp)
target_link_libraries(ruins-bench-once PRIVATE ruins_jobs)
# Callgrind must find this name in a stripped package too.
target_link_options(ruins-bench-once PRIVATE LINKER:--export-dynamic-symbol=counted_play)

install(TARGETS ruins-bench ruins-bench-once)
