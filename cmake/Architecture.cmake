# Stops the configuration unless the compiler builds for 64-bit Linux on x86-64 or aarch64, and sets
# GRINDGATE_ARCHITECTURE to the one that it is. The compiler is asked, because in a 32-bit container
# CMAKE_SYSTEM_PROCESSOR still names the kernel's 64-bit CPU.

include(CheckCXXSourceCompiles)

# Sets `result` to whether the preprocessor's `condition` holds, on 64-bit Linux.
function(grindgate_compiler_targets result condition)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_cxx_source_compiles("#if !(__linux__ && __LP64__ && ${condition})\n#error\n#endif"
    ${result})
endfunction()

grindgate_compiler_targets(GRINDGATE_TARGETS_X86_64 __x86_64__)
if(GRINDGATE_TARGETS_X86_64)
  set(GRINDGATE_ARCHITECTURE x86-64)
  return()
endif()
grindgate_compiler_targets(GRINDGATE_TARGETS_AARCH64 __AARCH64EL__)
if(GRINDGATE_TARGETS_AARCH64)
  set(GRINDGATE_ARCHITECTURE aarch64)
  return()
endif()

# The next configuration may have other flags.
unset(GRINDGATE_TARGETS_X86_64 CACHE)
unset(GRINDGATE_TARGETS_AARCH64 CACHE)
message(FATAL_ERROR "grindgate runs only on 64-bit Linux on x86-64 or aarch64, and "
  "${CMAKE_CXX_COMPILER} builds for another platform here. Use a machine or a container of one of "
  "those two kinds.")
