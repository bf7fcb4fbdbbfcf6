cmake_minimum_required(VERSION 3.22)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(grindgate VERSION 0.2.0 LANGUAGES CXX
  HOMEPAGE_URL "https://github.com/OWNER/grindgate"
  DESCRIPTION "A CI gate on the instructions, heap and cache misses of C and C++ tests")

include(cmake/Architecture.cmake)

option(BUILD_TESTING "Build grindgate's own tests" OFF)
option(GRINDGATE_WERROR "Treat compiler warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# At -O3, GCC 12 sees overlapping copies inside std::string that cannot happen.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${GRINDGATE_WERROR}>:-Werror>)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_subdirectory(src)
include(cmake/Packages.cmake)

if(BUILD_TESTING)
  enable_testing()
  include(cmake/Grindgate.cmake)
  add_subdirectory(tests)
endif()
