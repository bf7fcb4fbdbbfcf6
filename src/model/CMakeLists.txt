grindgate_folder(model
  USES util
  SOURCES budgets.cpp conditions.cpp metrics.cpp selection.cpp sites.cpp verdict.cpp)
