grindgate_folder(store
  USES util model os
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES accept.cpp baseline_file.cpp detail.cpp join.cpp json_tree.cpp output_folder.cpp read.cpp
    rename.cpp stored_results.cpp write.cpp)
