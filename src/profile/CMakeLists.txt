grindgate_folder(profile
  USES util protocol model frameworks backend
  SOURCES calls.cpp code_index.cpp functions.cpp heap.cpp names.cpp)
