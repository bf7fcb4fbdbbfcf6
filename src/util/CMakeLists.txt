grindgate_folder(util
  SOURCES demangle.cpp format.cpp glob.cpp text.cpp units.cpp)
target_include_directories(grindgate_util SYSTEM PRIVATE "${GRINDGATE_UTFCPP_DIR}")
