#pragma once

#include <filesystem>

namespace grindgate {

// Where to put a checkout: a new folder's pattern for TempFolder, and the path from that folder to
// the checkout's root, which is empty if the folder is the root.
struct MirrorPath {
  std::filesystem::path pattern;
  std::filesystem::path rest;
};

// Tests often copy or split paths, so their cost depends on the length of the checkout's path and
// on its number of components. This finds a path in `temp` where both are those of `work_tree`, or
// as near as they can be. With `needs_parent`, the checkout's parent is a private folder too.
MirrorPath mirror_path(const std::filesystem::path& work_tree, const std::filesystem::path& temp,
                       bool needs_parent);

}  // namespace grindgate
