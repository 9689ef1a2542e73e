add_library(ruins_fuzzing STATIC features.cpp results.cpp stuck.cpp support.cpp)
if(RUINS_LIBFUZZER)
  # The branches of its thread would pass for some input's coverage.
  set_source_files_properties(stuck.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()
target_compile_definitions(ruins_fuzzing PRIVATE
  RUINS_VERSION="${PROJECT_VERSION}" RUINS_LIBFUZZER=$<BOOL:${RUINS_LIBFUZZER}>)
set_target_properties(ruins_fuzzing PROPERTIES UNITY_BUILD ${RUINS_UNITY})
target_link_libraries(ruins_fuzzing PUBLIC ruins_hot)

foreach(name engine mutator replay)
  add_library(ruins_${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(ruins_${name} PRIVATE ruins_hot)
endforeach()

# All of fuzz-engine but libFuzzer. The linker keeps the first copy of an inline function, so the
# unoptimised objects go last.
add_library(ruins_fuzz_engine STATIC)
foreach(part solver reference hot fuzzing mutator engine cold)
  target_sources(ruins_fuzz_engine PRIVATE $<TARGET_OBJECTS:ruins_${part}>)
endforeach()
set_target_properties(ruins_fuzz_engine PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ruins LINKER_LANGUAGE CXX)
install(TARGETS ruins_fuzz_engine DESTINATION ${RUINS_INSTALL_DIR})

if(NOT RUINS_BUILD_TESTS)
  return()
endif()
add_custom_target(fuzzers)
foreach(name batches games reader shrinker)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE ruins_fuzzing)
  add_dependencies(fuzzers fuzz-${name})
  if(NOT RUINS_LIBFUZZER)
    target_link_libraries(fuzz-${name} PRIVATE ruins_replay)
  else()
    target_link_libraries(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    if(NOT name STREQUAL reader)
      target_link_libraries(fuzz-${name} PRIVATE ruins_mutator)
    endif()
  endif()
endforeach()
