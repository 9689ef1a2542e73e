find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(rapidcheck REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

add_library(ruins_trap_goals STATIC tools/trap_goals.cpp)
target_link_libraries(ruins_trap_goals PUBLIC ruins_hot)
add_executable(ruins-find-traps tools/find_traps.cpp)
target_link_libraries(ruins-find-traps PRIVATE ruins_trap_goals)
add_executable(ruins-find-hard-boards tools/find_hard_boards.cpp)
target_link_libraries(ruins-find-hard-boards PRIVATE ruins_hot)
add_executable(ruins-find-probes tools/find_probes.cpp)
target_link_libraries(ruins-find-probes PRIVATE ruins_report)

add_library(ruins_gate_faults STATIC tools/gate_faults.cpp)
target_link_libraries(ruins_gate_faults PUBLIC ruins_hot PkgConfig::Z3)
target_compile_definitions(ruins_gate_faults PUBLIC RUINS_KEEP_LOOPS)
add_executable(ruins-find-gate-boards tools/find_gate_boards.cpp)
target_link_libraries(ruins-find-gate-boards PRIVATE ruins_gate_faults)

find_files(tests laws/*.cpp support/*.cpp unit/*.cpp)
add_executable(ruins-props ${tests})
target_link_libraries(ruins-props PRIVATE
  ruins_report ruins_trap_goals rapidcheck GTest::gtest_main)
target_compile_definitions(ruins-props PRIVATE RUINS_CORPUS="${PROJECT_SOURCE_DIR}/corpus")

find_files(proofs proofs/*.cpp)
add_executable(ruins-proofs ${proofs})
target_link_libraries(ruins-proofs PRIVATE ruins_gate_faults GTest::gtest_main)
# The lemmas about vectors are compiled for the same instruction sets as the solver.
target_compile_definitions(ruins-proofs PRIVATE RUINS_CORPUS="${PROJECT_SOURCE_DIR}/corpus"
  $<TARGET_PROPERTY:ruins_solver,COMPILE_DEFINITIONS>)
set_target_properties(ruins-proofs PROPERTIES UNITY_BUILD ${RUINS_UNITY})
# Highway reads this file once for each instruction set.
set_source_files_properties(proofs/vector_steps.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The time goes to the code under test, and optimising the tests themselves takes minutes.
target_compile_options(ruins-props PRIVATE -O0)
set_target_properties(ruins-props PROPERTIES UNITY_BUILD ${RUINS_UNITY} UNITY_BUILD_BATCH_SIZE 11)
target_compile_options(ruins-proofs PRIVATE -O2)

include(GoogleTest)
function(add_suite program label filter)
  gtest_discover_tests(${program} TEST_FILTER ${filter} DISCOVERY_TIMEOUT 60 PROPERTIES
    LABELS ${label} TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1 max_success=500")
endfunction()
add_suite(ruins-props props "Agreement.*:Law.*")
add_suite(ruins-props canary "Canary.*")
add_suite(ruins-props unit "-Agreement.*:Law.*:Canary.*")
add_suite(ruins-proofs proof "*")

if(RUINS_LIBFUZZER)
  set(only_replay -runs=0)
endif()
foreach(target batches games reader shrinker)
  add_test(NAME Replay.${target} COMMAND fuzz-${target} ${only_replay} ${PROJECT_SOURCE_DIR}/corpus)
  set_tests_properties(Replay.${target} PROPERTIES LABELS replay)
endforeach()

# These run the built programs. The others in end_to_end/ need builds or services of
# their own, and scripts/test runs them on request.
foreach(name build_command commands check_building check_causes check_command check_safety
             check_toolchain check_verdicts engine_safety external_engine replay)
  add_test(NAME EndToEnd.${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end)
  set_tests_properties(EndToEnd.${name} PROPERTIES
    LABELS end-to-end ENVIRONMENT RUINS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
