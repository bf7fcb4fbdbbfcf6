grindgate_folder(judge
  USES util model
  SOURCES blame.cpp comparison.cpp judge.cpp left_out.cpp merge_base.cpp review.cpp
    settings_edits.cpp setups.cpp test_verdict.cpp whole_run.cpp)
