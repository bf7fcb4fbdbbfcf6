add_executable(unit_tests)
target_include_directories(unit_tests PRIVATE .)
target_link_libraries(unit_tests PRIVATE grindgate_app nlohmann_json::nlohmann_json GTest::gmock
  GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE GRINDGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising the tests' own code takes minutes and checks nothing more.
target_compile_options(unit_tests PRIVATE -O0)
# Most of a test file's compile time is GoogleMock's headers, so a folder is always one unit.
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

# Adds the other arguments, which are files in `folder`, to the unit tests.
function(grindgate_unit_tests folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  target_sources(unit_tests PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endfunction()

grindgate_unit_tests(util text_test.cpp units_test.cpp)

grindgate_unit_tests(protocol mode_test.cpp)

grindgate_unit_tests(model benchmark_series_test.cpp model_test.cpp source_diff_test.cpp)

grindgate_unit_tests(frameworks reports_test.cpp)

grindgate_unit_tests(profile attribution_test.cpp)

grindgate_unit_tests(backend parser_test.cpp)

grindgate_unit_tests(cache recorder_test.cpp result_cache_test.cpp)

grindgate_unit_tests(app changes_test.cpp)

grindgate_unit_tests(exec collect_test.cpp outcome_test.cpp queue_test.cpp trace_test.cpp
  worker_test.cpp)

grindgate_unit_tests(config config_test.cpp errors_test.cpp)

grindgate_unit_tests(judge blame_test.cpp judge_test.cpp limits_test.cpp matching_test.cpp
  merge_base_test.cpp review_test.cpp root_cause_test.cpp setups_test.cpp)
grindgate_unit_tests(judge audit_test.cpp drift_test.cpp growth_fit_test.cpp series_test.cpp)

grindgate_unit_tests(report comparison_text_test.cpp console_test.cpp flame_graph_test.cpp
  highlights_test.cpp log_safe_test.cpp markdown_test.cpp profile_text_test.cpp reports_test.cpp
  source_lines_test.cpp text_width_test.cpp wording_test.cpp)

grindgate_unit_tests(store accept_test.cpp join_test.cpp json_test.cpp output_folder_test.cpp)

grindgate_unit_tests(vcs mirror_path_test.cpp)

grindgate_unit_tests(history format_test.cpp lineage_test.cpp search_test.cpp steps_test.cpp)

grindgate_unit_tests(discover build_facts_test.cpp ctest_fixtures_test.cpp ctest_identity_test.cpp
  ctest_listing_test.cpp plan_test.cpp)
