grindgate_folder(vcs
  USES util os
  SOURCES git.cpp)
