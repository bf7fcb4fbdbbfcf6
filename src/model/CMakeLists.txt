grindgate_folder(model
  USES util
  SOURCES budgets.cpp conditions.cpp matching.cpp metrics.cpp renames.cpp selection.cpp sites.cpp sizes.cpp
    source_diff.cpp
    history.cpp
    test_id.cpp verdict.cpp)
