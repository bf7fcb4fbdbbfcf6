cmake_minimum_required(VERSION 3.22)
project(text_index LANGUAGES CXX)

set(REGRESSION "" CACHE STRING "A list of regressions to bring in: instructions, heap, cache")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

add_library(text_index index.cpp similarity.cpp)
target_compile_features(text_index PUBLIC cxx_std_17)
foreach(kind IN LISTS REGRESSION)
  if(NOT kind MATCHES "^(instructions|heap|cache)$")
    message(FATAL_ERROR "REGRESSION is \"${kind}\"; it takes instructions, heap and cache")
  endif()
  string(TOUPPER "${kind}" kind)
  target_compile_definitions(text_index PRIVATE REGRESS_${kind})
endforeach()

find_package(GTest REQUIRED)
add_executable(index_tests index_tests.cpp)
target_link_libraries(index_tests PRIVATE text_index GTest::gtest_main)

enable_testing()
add_test(NAME index_tests COMMAND index_tests)
