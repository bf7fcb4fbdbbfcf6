option(GRINDGATE_FUZZ "Link the fuzzers to libFuzzer, which needs clang" OFF)

# Each name has a file NAME_fuzzer.cpp, and a directory seeds/NAME of inputs to start from.
set(names callgrind config massif results test_list)

if(NOT GRINDGATE_FUZZ)
  # They are still compiled, so that a change which breaks one shows up at once.
  list(TRANSFORM names APPEND _fuzzer.cpp OUTPUT_VARIABLE sources)
  add_library(fuzzers OBJECT ${sources})
  target_link_libraries(fuzzers PRIVATE grindgate_app)
  target_compile_options(fuzzers PRIVATE -O0)
  return()
endif()

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "GRINDGATE_FUZZ needs libFuzzer; configure with --preset sanitizers")
endif()

add_custom_target(fuzzers)
foreach(name IN LISTS names)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE grindgate_app)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)

  # When its arguments are files, a fuzzer runs each of them once and generates no other input.
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  if(NOT seeds)
    message(FATAL_ERROR "${name}_fuzzer has no seeds in ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  endif()
  add_test(NAME fuzz.${name} COMMAND ${name}_fuzzer -timeout=60 ${seeds})
endforeach()
