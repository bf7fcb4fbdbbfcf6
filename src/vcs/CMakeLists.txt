grindgate_folder(vcs
  USES util os
  SOURCES checkout.cpp git.cpp mirror_path.cpp)
