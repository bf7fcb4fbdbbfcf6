grindgate_folder(os
  USES util
  LIBRARIES Threads::Threads ZLIB::ZLIB "${GRINDGATE_LIBDW}" "${GRINDGATE_LIBELF}"
  SOURCES child.cpp debug_info.cpp elf.cpp files.cpp gzip.cpp process.cpp system_calls.cpp
    watcher.cpp)
