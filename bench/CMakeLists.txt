find_package(benchmark REQUIRED)

add_library(ruins_workload STATIC workload.cpp)
target_link_libraries(ruins_workload PUBLIC ruins_compare ruins_linux)

add_executable(ruins-bench main.cpp pipeline.cpp steps.cpp turns.cpp)
target_link_libraries(ruins-bench PRIVATE ruins_workload benchmark::benchmark)

add_executable(ruins-bench-once once.cpp)
target_link_libraries(ruins-bench-once PRIVATE ruins_workload)
