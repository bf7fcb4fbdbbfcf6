# Finds the libraries. Each has a variable or a target that the folders in src/ link to.

option(GRINDGATE_STATIC "Link every library but the C library into the command" OFF)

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
# Debian has no static fmt.
set(libfmt fmt::fmt-header-only)
