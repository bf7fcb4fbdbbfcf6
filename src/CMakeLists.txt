find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_path(GRINDGATE_UTFCPP_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_library(GRINDGATE_LIBELF elf REQUIRED)
find_library(GRINDGATE_LIBDW dw REQUIRED)

add_library(grindgate_core STATIC)
target_include_directories(grindgate_core PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(grindgate_core SYSTEM PRIVATE "${GRINDGATE_UTFCPP_DIR}")
target_link_libraries(grindgate_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> pugixml::pugixml
          nlohmann_json::nlohmann_json "${GRINDGATE_LIBDW}" "${GRINDGATE_LIBELF}")

# A folder compiles as one unit, since parsing the libraries' headers is most of the build's time.
set_target_properties(grindgate_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder base model settings ctest frameworks valgrind profile results judge report os
    measure)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(grindgate_core PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# Each of these files becomes a string literal: #include "embedded/NAME.inc".
file(GLOB embedded CONFIGURE_DEPENDS ../config/*.yml report/html/*.html report/html/*.css
  report/html/*.js)
foreach(path IN LISTS embedded)
  cmake_path(GET path FILENAME name)
  file(READ "${path}" text)
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
endforeach()

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(grindgate ${sources})
add_executable(grindgate::grindgate ALIAS grindgate)
target_link_libraries(grindgate PRIVATE grindgate_core CLI11::CLI11)
target_compile_definitions(grindgate PRIVATE GRINDGATE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(cli/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(grindgate PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")

add_subdirectory(probe)
