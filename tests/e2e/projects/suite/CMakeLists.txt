# A project that knows nothing of grindgate, with the cases that CTest discovers.
cmake_minimum_required(VERSION 3.22)
project(suite CXX)
enable_testing()

find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(unit unit.cpp)
target_link_libraries(unit GTest::gtest_main)
gtest_discover_tests(unit TEST_PREFIX "my." TEST_FILTER "-Slow.*" XML_OUTPUT_DIR xml
  PROPERTIES LABELS fast)
gtest_discover_tests(unit TEST_FILTER "Slow.*" PROPERTIES LABELS slow ENVIRONMENT SLOW=yes)

find_package(doctest REQUIRED)
include("${doctest_DIR}/doctest.cmake")
add_executable(doc doc.cpp)
doctest_discover_tests(doc JUNIT_OUTPUT_DIR xml)

find_package(Catch2 REQUIRED)
include("${Catch2_DIR}/Catch.cmake")
add_executable(catch catch.cpp)
target_link_libraries(catch Catch2::Catch2WithMain)
catch_discover_tests(catch REPORTER junit OUTPUT_DIR xml)
