grindgate_folder(backend
  USES util protocol model frameworks profile
  SOURCES backend.cpp common.cpp lines.cpp log.cpp setup.cpp
    callgrind/arguments.cpp callgrind/figures.cpp callgrind/parser.cpp callgrind/viewers.cpp
    massif/arguments.cpp massif/collect.cpp massif/import.cpp massif/parser.cpp
    massif/viewers.cpp)
