# ruins_add_engine(NAME SOURCES file... [ARGUMENTS argument...])
#
# Builds the library NAME.so against <ruins/engine.h>, and adds the test NAME.agrees, which runs
# `ruins agree --with` on it with the arguments. The program is RUINS_PROGRAM if that is set, as it
# is by find_package. Otherwise it is built from these sources.
function(ruins_add_engine name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;ARGUMENTS")
  if(NOT given_SOURCES OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write ruins_add_engine(NAME SOURCES file... [ARGUMENTS argument...])")
  endif()
  get_property(include GLOBAL PROPERTY RUINS_ENGINE_INCLUDE)
  add_library(${name} MODULE ${given_SOURCES})
  target_include_directories(${name} SYSTEM PRIVATE ${include})
  # A global called `index` or `time` is then the engine's own, and not the C library's.
  target_link_options(${name} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(${name} PROPERTIES PREFIX "")

  set(program ${RUINS_PROGRAM})
  if(NOT program AND TARGET ruins)
    set(program $<TARGET_FILE:ruins>)
    add_dependencies(${name} ruins)
  elseif(NOT program)
    _ruins_build_program(program)
    add_dependencies(${name} ruins_program)
  endif()
  add_test(NAME ${name}.agrees COMMAND ${program} agree --with $<TARGET_FILE:${name}>
           --out ${CMAKE_CURRENT_BINARY_DIR}/${name}-findings ${given_ARGUMENTS})
endfunction()

# As a project apart, so that it is optimised whatever the caller's build type and flags.
function(_ruins_build_program variable)
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..)
  set(build ${CMAKE_BINARY_DIR}/ruins-program)
  if(NOT EXISTS ${source}/fuzz)
    message(FATAL_ERROR "This ruins was installed without its program. Set RUINS_PROGRAM to one.")
  endif()
  if(NOT TARGET ruins_program)
    include(ExternalProject)
    ExternalProject_Add(ruins_program SOURCE_DIR ${source} BINARY_DIR ${build} INSTALL_COMMAND ""
      CMAKE_CACHE_ARGS -DRUINS_BUILD_TESTS:BOOL=OFF -DCMAKE_BUILD_TYPE:STRING=Release
        -DCMAKE_CXX_COMPILER:STRING=${CMAKE_CXX_COMPILER}
        "-DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}"
      BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR> --target ruins BUILD_ALWAYS ON)
  endif()
  set(${variable} ${build}/bin/ruins PARENT_SCOPE)
endfunction()
