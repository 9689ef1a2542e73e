find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The program finds its other files there, from its own path.
cmake_path(SET RUINS_INSTALL_DIR NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/ruins)

# Gives `target` a header that defines `constant` as the text of the remaining files, so that the
# installed program needs no checkout. With NUMBERS, each gives its leading numbers and a `#`.
function(embed_text target header constant)
  cmake_parse_arguments(PARSE_ARGV 3 only NUMBERS "" "")
  set(files ${only_UNPARSED_ARGUMENTS})
  set(text "")
  foreach(file IN LISTS files)
    file(READ ${file} part)
    if(only_NUMBERS)
      string(REGEX MATCH "^[0-9 \n]+" part "\n${part}")
      string(APPEND part "#")
    endif()
    string(APPEND text "${part}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  file(CONFIGURE OUTPUT embedded/${header} @ONLY CONTENT
       "#pragma once\ninline constexpr const char* @constant@ = R\"text(@text@)text\";\n")
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Most of a small file's time goes to headers, so the folders are compiled as three large files.
# It is scripts/lint that keeps the folders apart.
function(add_folders library)
  list(TRANSFORM ARGN APPEND /*.cpp)
  find_files(sources ${ARGN})
  add_library(${library} STATIC ${sources})
  set_target_properties(${library} PROPERTIES UNITY_BUILD ${RUINS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_folders(ruins_hot base subject games reader compare)
add_folders(ruins_cold finding laws os load)
add_folders(ruins_report check report)
target_link_libraries(ruins_hot PUBLIC
  ruins_cold ruins::solver ruins_reference hwy::hwy fmt::fmt ICU::uc Threads::Threads)
target_link_libraries(ruins_cold PUBLIC ruins_hot nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_libraries(ruins_report PUBLIC ruins_hot)
# The linker keeps the first copy of an inline function, so the optimised objects go first.
target_link_options(ruins_hot INTERFACE
  $<TARGET_OBJECTS:ruins_solver> $<TARGET_OBJECTS:ruins_reference> $<TARGET_OBJECTS:ruins_hot>)

find_files(built_in_games ../corpus/examples/*.in ../corpus/traps/*.in)
embed_text(ruins_hot built_in_text.hpp kBuiltInText ${built_in_games})
# Until a finding is promoted, the last of these folders does not exist.
find_files(stored_folders ../corpus/mistakes ../corpus/fuzz/games ../corpus/fuzz/batches
           ../corpus/fuzz/shrinker ../corpus/regressions)
list(TRANSFORM stored_folders APPEND /*)
find_files(stored_games ${stored_folders})
list(FILTER stored_games EXCLUDE REGEX "\\.ans$")
embed_text(ruins_hot stored_text.hpp kStoredText NUMBERS ${stored_games})
embed_text(ruins_hot hard_boards_text.hpp kHardBoardsText games/hard_boards.txt)
embed_text(ruins_report probes_text.hpp kProbesText check/probes.txt)
embed_text(ruins_cold engine_header_text.hpp kEngineHeader ../solver/include/ruins/engine.h)
embed_text(ruins_cold reused_jvm_text.hpp kReusedJvmSource load/ReusedJvm.java)
embed_text(ruins_report page_text.hpp kPageTemplate report/page.html)
# A copy, as its own folder would bring the system's other headers into a cross build.
find_file(MUSTACHE_HEADER mustache.hpp PATH_SUFFIXES kainjow REQUIRED)
configure_file(${MUSTACHE_HEADER} embedded/mustache.hpp COPYONLY)

find_files(commands cli/*.cpp)
add_executable(ruins ${commands})
target_link_libraries(ruins PRIVATE ruins_report CLI11::CLI11)
target_compile_definitions(ruins PRIVATE RUINS_VERSION="${PROJECT_VERSION}")
set_target_properties(ruins PROPERTIES UNITY_BUILD ${RUINS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS ruins)

# These are loaded into solutions, so they get none of this build's flags, such as a sanitizer's.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ruins)
foreach(name preload large_stack)
  set(library ${PROJECT_BINARY_DIR}/lib/ruins/${name}.so)
  add_custom_command(OUTPUT ${library} DEPENDS load/${name}.c VERBATIM
    COMMAND ${CMAKE_CXX_COMPILER} -x c ${CMAKE_CURRENT_SOURCE_DIR}/load/${name}.c -o ${library}
            -w -shared -fPIC -pthread -static-libgcc -Wl,--as-needed -ldl)
  target_sources(ruins PRIVATE ${library})
  install(FILES ${library} DESTINATION ${RUINS_INSTALL_DIR})
endforeach()

# For `ruins campaign` and `ruins bench`.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts ${PROJECT_BINARY_DIR}/lib/ruins/scripts SYMBOLIC)
install(PROGRAMS ../scripts/bench ../scripts/campaign DESTINATION ${RUINS_INSTALL_DIR}/scripts)
install(DIRECTORY ../scripts/lib DESTINATION ${RUINS_INSTALL_DIR}/scripts FILES_MATCHING
  REGEX "\\.(py|html)$" REGEX "/(mutation|__pycache__)$" EXCLUDE)
install(DIRECTORY ../corpus DESTINATION ${RUINS_INSTALL_DIR}
  REGEX "/(batches|gates|reader|shrinker|[^/]*\\.(ans|md))$" EXCLUDE)

# No turn is played in these, so optimising them would cost minutes and save milliseconds.
foreach(target ruins ruins_cold ruins_report)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

add_subdirectory(targets)
