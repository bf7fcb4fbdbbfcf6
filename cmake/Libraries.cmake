# Finds the libraries. Each has a variable or a target that the folders in src/ link to.

option(GRINDGATE_STATIC "Link every library but the C library into the command; needs GCC" OFF)

find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_path(GRINDGATE_UTFCPP_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(GRINDGATE_XXHASH_DIR xxhash.h REQUIRED)

# Sets the variable lib<name> to the path of each library, in the form that the build asks for.
function(grindgate_find_libraries)
  foreach(name IN LISTS ARGN)
    set(file ${name})
    if(GRINDGATE_STATIC)
      set(file lib${name}.a)
    endif()
    find_library(GRINDGATE_LIBRARY_${file} ${file} REQUIRED)
    set(lib${name} "${GRINDGATE_LIBRARY_${file}}" PARENT_SCOPE)
  endforeach()
endfunction()

grindgate_find_libraries(dw elf utf8proc xxhash z)
if(NOT GRINDGATE_STATIC)
  find_package(yaml-cpp REQUIRED)
  find_package(pugixml REQUIRED)
  set(libyaml-cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
  set(libpugixml pugixml::pugixml)
  set(libfmt fmt::fmt)
  return()
endif()

grindgate_find_libraries(yaml-cpp pugixml)
# Which of these elfutils needs depends on the distribution.
foreach(name bz2 lzma zstd)
  find_library(GRINDGATE_LIBRARY_${name} lib${name}.a)
  if(GRINDGATE_LIBRARY_${name})
    list(APPEND libelf "${GRINDGATE_LIBRARY_${name}}")
  endif()
endforeach()

# Debian has no static fmt, and its header-only form would be compiled again in every file. So one
# file compiles that form, and keeps all its functions for the others. GCC can keep only inlined
# functions that are declared inline, so it must inline no other.
file(CONFIGURE OUTPUT static_fmt.cpp CONTENT "#define FMT_HEADER_ONLY\n#include <fmt/format.h>\n")
add_library(grindgate_fmt STATIC "${CMAKE_CURRENT_BINARY_DIR}/static_fmt.cpp")
target_compile_options(grindgate_fmt PRIVATE -fkeep-inline-functions -fno-inline-functions
  -fno-inline-functions-called-once -fno-inline-small-functions -ffunction-sections)
target_include_directories(grindgate_fmt SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_options(grindgate_fmt INTERFACE LINKER:--gc-sections)
set(libfmt grindgate_fmt)
