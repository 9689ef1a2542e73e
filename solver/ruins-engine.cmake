# ruins_add_engine(NAME SOURCES file... [ARGUMENTS argument...])
#
# Builds the library NAME.so against <ruins/engine.h>. Link it with other targets as usual. The test
# NAME.agrees runs `ruins agree` on it with the arguments, and NAME.laws runs `ruins laws`. The
# program is RUINS_PROGRAM if that is set, as it is by find_package. Otherwise it is built from
# these sources.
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
  if(RUINS_SANITIZED_DIR)  # This is the second build, which ruins-build.cmake makes.
    file(GENERATE OUTPUT ${RUINS_SANITIZED_DIR}/${name}-$<CONFIG>.txt CONTENT $<TARGET_FILE:${name}>)
    cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL _ruins_sanitize ${CMAKE_SOURCE_DIR})
  endif()

  set(program ${RUINS_PROGRAM})
  if(NOT program AND TARGET ruins)
    set(program $<TARGET_FILE:ruins>)
    add_dependencies(${name} ruins)
  elseif(NOT program)
    _ruins_build_program(program)
    add_dependencies(${name} ruins_program)
  endif()

  # The engine is named after this folder.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/ruins-engines/$<CONFIG>/${name})
  file(GENERATE OUTPUT ${folder}/build.cmake CONTENT "
    set(name [=[${name}]=])
    set(source [=[${CMAKE_SOURCE_DIR}]=])
    set(binary [=[${CMAKE_BINARY_DIR}]=])
    set(library [=[$<TARGET_FILE:${name}>]=])
    set(config [=[$<CONFIG>]=])
    set(program [=[${program}]=])
    include([=[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ruins-build.cmake]=])")
  set(engine --build-in ${folder} --build "'${CMAKE_COMMAND}' -P build.cmake"
             --out ${CMAKE_CURRENT_BINARY_DIR}/${name}-findings)
  add_test(NAME ${name}.agrees COMMAND ${program} agree ${engine} ${given_ARGUMENTS}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # The sanitized pass is made once, by the test above.
  add_test(NAME ${name}.laws COMMAND ${program} laws ${engine} --no-sanitize)
  set_tests_properties(${name}.agrees ${name}.laws PROPERTIES RESOURCE_LOCK ${name}-findings)
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [=[${CMAKE_SOURCE_DIR}]=]
                                           CALL _ruins_make_linkable ${name})")
endfunction()

# A shared library can hold only position-independent code.
function(_ruins_make_linkable)
  set(seen)
  while(ARGN)
    list(POP_FRONT ARGN target)
    if(NOT TARGET "${target}" OR target IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${target})
    foreach(property ALIASED_TARGET LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      get_property(${property} TARGET ${target} PROPERTY ${property})
      list(APPEND ARGN ${${property}})
    endforeach()
    if(NOT ALIASED_TARGET)
      set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
  endwhile()
endfunction()

# A project's own settings may hide the cache's flags, or name a folder of the first build.
function(_ruins_sanitize directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} APPEND PROPERTY
      COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:$ENV{CFLAGS} -w>")
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "SHELL:$ENV{CFLAGS}")
    foreach(config "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
      foreach(kind ARCHIVE LIBRARY RUNTIME)
        string(JOIN _ property ${kind}_OUTPUT_DIRECTORY ${config})
        string(TOUPPER ${property} property)
        get_property(folder TARGET ${target} PROPERTY ${property})
        cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${folder}" NORMALIZE is_own)
        if(IS_ABSOLUTE "${folder}" AND NOT is_own)
          set_property(TARGET ${target} PROPERTY ${property} ${RUINS_SANITIZED_DIR}/${target})
        endif()
      endforeach()
    endforeach()
  endforeach()
  get_property(subdirectories DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _ruins_sanitize(${subdirectory})
  endforeach()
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
