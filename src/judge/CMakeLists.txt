grindgate_folder(judge
  USES util model
  SOURCES blame.cpp comparison.cpp culprit_lines.cpp graph_diff.cpp growth_comparison.cpp growth_fit.cpp judge.cpp series.cpp left_out.cpp
    merge_base.cpp review.cpp root_cause.cpp
    settings_edits.cpp setups.cpp test_verdict.cpp whole_run.cpp)
