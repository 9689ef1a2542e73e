# The build command of ruins_add_engine's tests. It gives the library that the project built, or for
# the sanitizers builds the project again, with the same options, in a folder of its own.
cmake_minimum_required(VERSION 3.25)

if("$ENV{CFLAGS}" MATCHES "-fsanitize")
  set(options "")
  file(STRINGS ${binary}/CMakeCache.txt entries ENCODING UTF-8
       REGEX "^[^#/:]+:(BOOL|STRING|PATH|FILEPATH|UNINITIALIZED)=")
  foreach(entry IN LISTS entries)
    string(REGEX MATCH "^([^:]+):[A-Z]+=(.*)" entry "${entry}")
    set(key "${CMAKE_MATCH_1}")
    set(value "${CMAKE_MATCH_2}")
    if(key MATCHES "^CMAKE_(C|CXX)_FLAGS$")
      string(APPEND value " $ENV{CFLAGS} -w")
    endif()
    # The compiler must be the one whose runtime is loaded, and no folder may serve both builds.
    if(NOT key MATCHES "^CMAKE_((C|CXX)_COMPILER.*|.*_OUTPUT_DIRECTORY)$|^FETCHCONTENT_BASE_DIR$")
      string(APPEND options "set([=[${key}]=] [=[${value}]=] CACHE STRING \"\" FORCE)\n")
    endif()
  endforeach()
  file(WRITE options.cmake "${options}")
  load_cache(${binary} READ_WITH_PREFIX "" CMAKE_GENERATOR)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} -G ${CMAKE_GENERATOR}
    -S ${source} -B sanitized -C options.cmake -DRUINS_PROGRAM=${program}
    -DRUINS_SANITIZED_DIR=${CMAKE_CURRENT_BINARY_DIR}/sanitized/engines)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND}
    --build sanitized --target ${name} --config "${config}" --parallel)
  file(READ sanitized/engines/${name}-${config}.txt library)
endif()
file(COPY_FILE ${library} $ENV{OUT})
