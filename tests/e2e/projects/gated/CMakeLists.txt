# A user's project with two gated targets. VIA says how it gets grindgate, and FROM where.
cmake_minimum_required(VERSION 3.14)
project(gated C CXX)
enable_testing()

add_subdirectory(third_party)

find_package(GTest REQUIRED)
add_library(work STATIC work.c)
add_executable(unit unit.cpp)
target_link_libraries(unit work GTest::gtest_main)
grindgate_add_tests(unit)

add_subdirectory(tools)
