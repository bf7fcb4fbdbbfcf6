# message.* is the runner's side. The other headers are also compiled into the probe, so they must
# use no other folder and no library.
grindgate_folder(protocol
  USES util
  SOURCES message.cpp)
