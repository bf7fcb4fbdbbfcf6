grindgate_folder(vcs
  USES util model os
  SOURCES checkout.cpp commits.cpp git.cpp git_command.cpp mirror_path.cpp objects.cpp)
