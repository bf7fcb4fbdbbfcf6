find_package(GTest REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_executable(unit_tests ../src/cli/output_folder.cpp)
target_include_directories(unit_tests PRIVATE unit)
target_link_libraries(unit_tests PRIVATE grindgate_core nlohmann_json::nlohmann_json GTest::gmock
  GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE GRINDGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising the tests' own code takes minutes and checks nothing more.
target_compile_options(unit_tests PRIVATE -O0)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  target_sources(unit_tests PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
endforeach()

add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

add_subdirectory(fuzz)
add_subdirectory(gate)
