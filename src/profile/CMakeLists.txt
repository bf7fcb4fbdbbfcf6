grindgate_folder(profile
  USES util protocol model frameworks
  SOURCES call_graph.cpp call_profile.cpp calls.cpp code_index.cpp functions.cpp heap.cpp names.cpp
    system_calls.cpp)
