find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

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

# One library for each folder, compiled as one file: most of a small file's time goes to headers.
function(add_layer folder)
  find_files(sources ${folder}/*.cpp)
  add_library(ruins_${folder} STATIC ${sources})
  set_target_properties(ruins_${folder} PROPERTIES
    UNITY_BUILD ${RUINS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(ruins_${folder} PUBLIC ${ARGN})
endfunction()

add_layer(base fmt::fmt Threads::Threads)
add_layer(subject ruins_base ruins::solver ruins_reference hwy::hwy)
add_layer(games ruins_subject)
add_layer(reader ruins_subject ICU::uc)
add_layer(finding ruins_games nlohmann_json::nlohmann_json)
add_layer(compare ruins_finding)
add_layer(laws ruins_compare)
add_layer(check ruins_finding)
add_layer(report ruins_compare ruins_check)
add_layer(os ruins_base)
add_layer(load ruins_os ruins_reader ${CMAKE_DL_LIBS})

find_files(built_in_games ../corpus/examples/*.in ../corpus/traps/*.in)
embed_text(ruins_games built_in_text.hpp kBuiltInText ${built_in_games})
# Until a finding is promoted, the last of these folders does not exist.
find_files(stored_folders ../corpus/mistakes ../corpus/fuzz/games ../corpus/fuzz/batches
           ../corpus/fuzz/shrinker ../corpus/regressions)
list(TRANSFORM stored_folders APPEND /*)
find_files(stored_games ${stored_folders})
list(FILTER stored_games EXCLUDE REGEX "\\.ans$")
embed_text(ruins_games stored_text.hpp kStoredText NUMBERS ${stored_games})
embed_text(ruins_games hard_boards_text.hpp kHardBoardsText games/hard_boards.txt)
embed_text(ruins_check probes_text.hpp kProbesText check/probes.txt)
embed_text(ruins_load engine_header_text.hpp kEngineHeader
           ../solver/include/ruins/engine.h)
embed_text(ruins_load reused_jvm_text.hpp kReusedJvmSource load/ReusedJvm.java)
embed_text(ruins_report page_text.hpp kPageTemplate report/page.html)
# A copy, as its own folder would bring the system's other headers into a cross build.
find_file(MUSTACHE_HEADER mustache.hpp PATH_SUFFIXES kainjow REQUIRED)
configure_file(${MUSTACHE_HEADER} embedded/mustache.hpp COPYONLY)

find_files(commands cli/*.cpp)
add_executable(ruins ${commands})
target_link_libraries(ruins PRIVATE ruins_report ruins_laws ruins_load CLI11::CLI11)
target_compile_definitions(ruins PRIVATE RUINS_VERSION="${PROJECT_VERSION}")
set_target_properties(ruins PROPERTIES UNITY_BUILD ${RUINS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS ruins)

# It is loaded into solutions, so it gets none of this build's flags, such as a sanitizer's.
set(preload ${PROJECT_BINARY_DIR}/lib/ruins/preload.so)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ruins)
add_custom_command(OUTPUT ${preload} DEPENDS load/preload.c VERBATIM
  COMMAND ${CMAKE_CXX_COMPILER} -x c ${CMAKE_CURRENT_SOURCE_DIR}/load/preload.c -o ${preload}
          -w -shared -fPIC -static-libgcc -Wl,--as-needed -ldl)
target_sources(ruins PRIVATE ${preload})
install(FILES ${preload} DESTINATION ${CMAKE_INSTALL_BINDIR}/../lib/ruins)

# No turn is played in these, so optimising them would cost minutes and save milliseconds.
foreach(cold ruins ruins_report ruins_load ruins_os ruins_finding ruins_laws)
  target_compile_options(${cold} PRIVATE -O0)
endforeach()
target_compile_options(ruins_check PRIVATE -Og)

if(RUINS_BUILD_TESTS)
  add_subdirectory(targets)
endif()
