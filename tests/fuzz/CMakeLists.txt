option(GRINDGATE_FUZZ "Build the fuzzers, and all else under ASan and UBSan (needs clang)" OFF)

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
if(NOT GRINDGATE_FUZZ)
  # Compiled but not linked, so that they keep up with the code that they call.
  add_library(fuzzers OBJECT ${sources})
  target_link_libraries(fuzzers PRIVATE grindgate_app)
  target_compile_options(fuzzers PRIVATE -O0)
  return()
endif()

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "GRINDGATE_FUZZ needs libFuzzer; set CMAKE_CXX_COMPILER to clang++")
endif()
target_compile_options(grindgate_app PUBLIC -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize-recover=all)
target_compile_definitions(grindgate_app PUBLIC _GLIBCXX_ASSERTIONS)
target_link_options(grindgate_app INTERFACE -fsanitize=address,undefined)

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE grindgate_app)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
