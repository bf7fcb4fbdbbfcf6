grindgate_folder(judge
  USES util model
  SOURCES blame.cpp comparison.cpp judge.cpp merge_base.cpp review.cpp test_verdict.cpp
    whole_run.cpp)
