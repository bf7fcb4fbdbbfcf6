#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "model/build_source.h"

namespace grindgate {

// The top of a folder that CMake or Meson has configured. Its paths are absolute.
struct BuildTree {
  BuildSystem system = BuildSystem::ctest;
  std::filesystem::path folder;
  std::filesystem::path source;
  std::string build_type;  // CMake's; may be empty
  bool is_multi_config = false;
};

// The build tree that holds a file or folder.
std::optional<BuildTree> build_tree_around(const std::filesystem::path& path);

// The CMake target that links the program, whose OUTPUT_NAME may be another. It is read from the
// generated Makefiles or Ninja files.
std::optional<std::string> cmake_target_of(const BuildTree& tree,
                                           const std::filesystem::path& program);

}  // namespace grindgate
