grindgate_folder(exec
  USES util protocol model frameworks profile backend os store discover cache
  LIBRARIES Threads::Threads
  SOURCES collect.cpp import.cpp installation.cpp kept_profiles.cpp left_files.cpp measure.cpp
    native.cpp outcome.cpp queue.cpp serve.cpp shared_blocks.cpp sources.cpp trace.cpp
    valgrind_session.cpp worker.cpp worker_results.cpp wrapping_probe.cpp)
