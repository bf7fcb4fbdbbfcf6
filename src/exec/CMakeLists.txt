grindgate_folder(exec
  USES util protocol model frameworks profile backend os store discover
  LIBRARIES Threads::Threads
  SOURCES collect.cpp import.cpp installation.cpp measure.cpp outcome.cpp queue.cpp session.cpp
    sources.cpp trace.cpp worker.cpp)
