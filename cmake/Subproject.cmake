# grindgate under add_subdirectory or FetchContent. The command gets a build of its own, so that it
# is optimised whatever the project's flags are, and so that neither side sees the other's targets,
# libraries, warnings or install rules.

include("${CMAKE_CURRENT_LIST_DIR}/Grindgate.cmake")
if(NOT GRINDGATE_ENABLE OR TARGET grindgate::grindgate)
  return()
endif()
if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "grindgate runs on Linux only; switch it off with -DGRINDGATE_ENABLE=OFF")
endif()

set(GRINDGATE_CMAKE_ARGS "" CACHE STRING "More arguments for configuring grindgate's own build")

# Setting the flags to nothing stops CMake from reading CXXFLAGS and LDFLAGS from the environment.
set(settings -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS= -DCMAKE_BUILD_TYPE=Release)
set(inherited CMAKE_MAKE_PROGRAM CMAKE_CXX_COMPILER_LAUNCHER)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND inherited CMAKE_CXX_COMPILER CMAKE_PREFIX_PATH)
endif()
foreach(variable IN LISTS inherited)
  if(${variable})
    string(REPLACE ";" "|" value "${${variable}}")
    list(APPEND settings "-D${variable}=${value}")
  endif()
endforeach()
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")

include(ExternalProject)
set(build "${CMAKE_CURRENT_BINARY_DIR}/tool")
ExternalProject_Add(grindgate-tool
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}" BINARY_DIR "${build}" PREFIX steps
  CMAKE_GENERATOR "${generator}" LIST_SEPARATOR | CMAKE_ARGS ${settings} ${GRINDGATE_CMAKE_ARGS}
  INSTALL_COMMAND "")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* config/*)
ExternalProject_Add_StepDependencies(grindgate-tool build ${sources}
  "${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt")

add_executable(grindgate::grindgate IMPORTED GLOBAL)
set_target_properties(grindgate::grindgate PROPERTIES IMPORTED_LOCATION "${build}/bin/grindgate")
add_dependencies(grindgate::grindgate grindgate-tool)
