grindgate_folder(vcs
  USES util model os
  SOURCES checkout.cpp git.cpp mirror_path.cpp)
