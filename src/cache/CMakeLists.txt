grindgate_folder(cache
  USES util model backend os store discover
  LIBRARIES ${libxxhash}
  SOURCES entry.cpp file_states.cpp hash.cpp key.cpp recorder.cpp result_cache.cpp)
target_include_directories(grindgate_cache SYSTEM PRIVATE "${GRINDGATE_XXHASH_DIR}")
