cmake_minimum_required(VERSION 3.22)
project(grindgate VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A CI gate on the instructions, heap and cache misses of C and C++ tests")

include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build grindgate's own tests" OFF)
  option(GRINDGATE_WERROR "Treat compiler warnings as errors" OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${GRINDGATE_WERROR}>:-Werror>)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
