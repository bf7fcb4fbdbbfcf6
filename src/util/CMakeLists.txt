grindgate_folder(util
  SOURCES format.cpp glob.cpp text.cpp units.cpp)
target_include_directories(grindgate_util SYSTEM PRIVATE "${GRINDGATE_UTFCPP_DIR}")
