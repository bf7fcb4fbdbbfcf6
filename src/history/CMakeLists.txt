grindgate_folder(history
  USES util model os vcs store
  SOURCES base.cpp exchange.cpp format.cpp lineage.cpp records.cpp search.cpp steps.cpp
    timeline.cpp)
