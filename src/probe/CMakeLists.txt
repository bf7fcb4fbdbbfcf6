# The probe runs inside measured programs, so it is always built the same way: none of the flags of
# the build around it, such as sanitizers or coverage, may reach it.
foreach(flags CMAKE_CXX_FLAGS CMAKE_MODULE_LINKER_FLAGS)
  set(${flags} "")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" config)
    set(${flags}_${config} "")
  endforeach()
endforeach()
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS "")

find_path(GRINDGATE_VALGRIND_INCLUDE_DIR valgrind/callgrind.h REQUIRED)

# Adds lib/grindgate/grindgate-<name>.so, made of the other arguments.
function(grindgate_probe name)
  add_library(grindgate_${name} MODULE ${ARGN})
  set_target_properties(grindgate_${name} PROPERTIES PREFIX "" OUTPUT_NAME grindgate-${name}
    LINK_LIBRARIES "" INTERPROCEDURAL_OPTIMIZATION OFF CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/grindgate>")
  target_link_options(grindgate_${name} PRIVATE -nodefaultlibs LINKER:-z,initfirst,-z,now,-z,defs)
  target_link_libraries(grindgate_${name} PRIVATE c)
  add_dependencies(grindgate grindgate_${name})
endfunction()

include_directories(..)
include_directories(SYSTEM "${GRINDGATE_VALGRIND_INCLUDE_DIR}")
# Without -fno-builtin, loops become calls into libc, whose cost would count as the test's. Without
# -fno-plt, so would the cost of PLT stubs, because callgrind assigns them to no object.
# Valgrind translates the probe's code again after each fork, so small code is the fastest.
add_compile_options(-Os -g0 -fno-exceptions -fasynchronous-unwind-tables -fno-rtti -fno-builtin
  -fno-plt -fno-stack-protector -fno-threadsafe-statics -fsized-deallocation -U_FORTIFY_SOURCE
  -fPIC -Wall -Wextra $<$<BOOL:${GRINDGATE_WERROR}>:-Werror>)
if(GRINDGATE_ARCHITECTURE STREQUAL "aarch64")
  # Outlined atomics are in libgcc, which the probe does not link. Some distributions sign return
  # addresses by default, which adds instructions and protects nothing under Valgrind.
  add_compile_options(-mno-outline-atomics -mbranch-protection=none)
  # A hook calls the hooked function from inline assembly, which GCC assumes cannot lead to another
  # hook. It would drop a store to a file's private variable that only the inner hook reads.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-ipa-reference>)
endif()

add_library(grindgate_probe_parts OBJECT children.cpp frameworks/boost_test.cpp
  frameworks/catch2.cpp frameworks/doctest.cpp frameworks/gtest.cpp frameworks/hooks.cpp region.cpp
  reset.cpp selector.cpp server.cpp state.cpp threads.cpp translations.cpp frameworks/benchmark.cpp
  frameworks/c_harnesses.cpp frameworks/functions.cpp stack.cpp caches.cpp)
if(GRINDGATE_ARCHITECTURE STREQUAL "aarch64")
  target_sources(grindgate_probe_parts PRIVATE arch/aarch64.cpp)
endif()
grindgate_check_includes(grindgate_probe_parts protocol)
set_target_properties(grindgate_probe_parts PROPERTIES LINK_LIBRARIES ""
  INTERPROCEDURAL_OPTIMIZATION OFF CXX_VISIBILITY_PRESET hidden)
grindgate_probe(probe $<TARGET_OBJECTS:grindgate_probe_parts>)
set_source_files_properties(allocator.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)
grindgate_probe(files $<TARGET_OBJECTS:grindgate_probe_parts> files.cpp)
grindgate_probe(heap $<TARGET_OBJECTS:grindgate_probe_parts> allocator.cpp files.cpp mappings.cpp
  recursion.cpp untracked.cpp)
grindgate_probe(list lister.cpp)
