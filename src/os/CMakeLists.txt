grindgate_folder(os
  USES util
  LIBRARIES Threads::Threads ${libdw} ${libelf} ${libz}
  SOURCES child.cpp debug_info.cpp elf.cpp files.cpp gzip.cpp process.cpp system_calls.cpp
    watcher.cpp)
