grindgate_folder(store
  USES util model os
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES accept.cpp detail.cpp join.cpp json_tree.cpp read.cpp write.cpp)
