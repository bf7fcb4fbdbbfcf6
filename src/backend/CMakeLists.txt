grindgate_folder(backend
  USES util protocol model
  SOURCES arguments.cpp callgrind/parser.cpp lines.cpp log.cpp massif/parser.cpp)
