grindgate_folder(history
  USES util model os vcs store
  SOURCES exchange.cpp format.cpp lineage.cpp records.cpp timeline.cpp)
