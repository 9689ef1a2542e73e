find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Gives `target` a header that defines `constant` as the text of the remaining files, so that the
# installed program needs no checkout.
function(embed_text target header constant)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(CONFIGURE OUTPUT embedded/${header} @ONLY CONTENT
       "#pragma once\ninline constexpr const char* @constant@ = R\"text(@text@)text\";\n")
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

add_library(ruins_system STATIC
  system/encoding.cpp system/files.cpp system/process.cpp system/terminal.cpp system/warden.cpp
  system/workers.cpp)
target_link_libraries(ruins_system PUBLIC fmt::fmt Threads::Threads)

add_library(ruins_harness STATIC
  harness/agreement.cpp harness/bulk.cpp harness/comparison.cpp harness/construction.cpp
  harness/engines.cpp harness/generator.cpp harness/legality.cpp harness/line_scan.cpp
  harness/line_source.cpp harness/plain_line.cpp harness/profiles.cpp harness/reader.cpp
  harness/shrinker.cpp harness/situations.cpp)
target_link_libraries(ruins_harness PUBLIC ruins::solver ruins_reference ruins_system hwy::hwy)

add_library(ruins_judge STATIC
  judge/built_in_games.cpp judge/check.cpp judge/diagnosis.cpp judge/observations.cpp
  judge/output_forms.cpp judge/program.cpp judge/reduction.cpp judge/referee.cpp judge/source.cpp
  judge/verdict.cpp)
target_link_libraries(ruins_judge PUBLIC ruins_harness)
set(corpus ${PROJECT_SOURCE_DIR}/corpus)
file(GLOB built_in_games ${corpus}/examples/*.in ${corpus}/traps/*.in)
# Watching the directories, not the glob, lets a build with nothing to do say so beforehand.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${corpus}/examples ${corpus}/traps)
embed_text(ruins_judge built_in_text.hpp kBuiltInText ${built_in_games})

add_library(ruins_report STATIC
  report/agree_report.cpp report/check_report.cpp report/drawing.cpp report/json.cpp
  report/mistake_words.cpp report/page.cpp report/story.cpp)
target_link_libraries(ruins_report PUBLIC ruins_judge PRIVATE nlohmann_json::nlohmann_json)
embed_text(ruins_report page_style.hpp kPageStyle report/page.css)
embed_text(ruins_report page_script.hpp kPageScript report/page.js)

add_executable(ruins
  cli/agree.cpp cli/check.cpp cli/gen.cpp cli/list.cpp cli/main.cpp cli/solve.cpp cli/trace.cpp
  cli/values.cpp)
target_link_libraries(ruins PRIVATE ruins_report CLI11::CLI11)
set_source_files_properties(cli/main.cpp PROPERTIES
  COMPILE_DEFINITIONS RUINS_VERSION="${PROJECT_VERSION}")
install(TARGETS ruins)

if(RUINS_BUILD_TESTS)
  add_subdirectory(targets)
endif()
