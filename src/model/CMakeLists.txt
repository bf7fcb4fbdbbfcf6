grindgate_folder(model
  USES util
  SOURCES budgets.cpp conditions.cpp growth.cpp history.cpp matching.cpp metrics.cpp renames.cpp
    selection.cpp series.cpp sites.cpp sizes.cpp source_diff.cpp test_id.cpp verdict.cpp)
