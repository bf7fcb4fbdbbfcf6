grindgate_folder(judge
  USES util model
  SOURCES acceptance.cpp audit.cpp blame.cpp comparison.cpp culprit_lines.cpp drift.cpp
    failing_rise.cpp fewest_tests.cpp graph_diff.cpp growth_comparison.cpp growth_fit.cpp judge.cpp
    left_out.cpp merge_base.cpp review.cpp root_cause.cpp series.cpp settings_edits.cpp setups.cpp
    test_verdict.cpp whole_run.cpp)
