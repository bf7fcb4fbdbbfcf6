# grindgate_folder(<name> [USES folder...] [LIBRARIES library...] SOURCES file...)
#
# Makes the static library grindgate_<name> of the current folder of src/. The build fails if a
# file there includes a header from a folder of src/ that USES does not name.

option(GRINDGATE_UNITY "Compile each folder as one unit, which makes a full build faster" ON)

# Makes the build of `target` check what the files of the current folder include. The other
# arguments are the folders that it may use.
function(grindgate_check_includes target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.h *.cpp)
  set(script "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake")
  add_custom_command(OUTPUT includes.checked VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DUSES=${ARGN}"
      -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch includes.checked
    DEPENDS ${files} "${script}" CMakeLists.txt
    COMMENT "Checking the includes of ${target}")
  target_sources(${target} PRIVATE includes.checked)
endfunction()

# See the top of this file.
function(grindgate_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;SOURCES")
  set(target grindgate_${name})
  add_library(${target} STATIC ${arg_SOURCES})
  grindgate_check_includes(${target} ${arg_USES})
  list(TRANSFORM arg_USES PREPEND grindgate_)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PUBLIC ${libfmt} ${arg_USES} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GRINDGATE_UNITY}
    UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Turns each of the other arguments, a file, into a string literal for `target`, which gets it with
# #include "embedded/NAME.inc".
function(grindgate_embed target)
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(READ "${path}" text)
    file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
