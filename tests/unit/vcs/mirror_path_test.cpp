#include "vcs/mirror_path.h"

#include <gtest/gtest.h>

namespace grindgate {
namespace {

std::string mirror_of(const std::string& work_tree, bool needs_parent = false) {
  const MirrorPath path = mirror_path(work_tree, "/tmp", needs_parent);
  return path.rest.empty() ? path.pattern : path.pattern / path.rest;
}

TEST(MirrorPath, HasTheWorkTreesLengthAndDepth) {
  EXPECT_EQ(mirror_of("/home/runner/work/my repo/repo"), "/tmp/XXXXXXX/work/my_repo/repo");
  EXPECT_EQ(mirror_of("/github/workspace"), "/tmp/XXXXXXXXXXXX");
  EXPECT_EQ(mirror_of("/a/b/project"), "/tmp/XXX/pro");
}

TEST(MirrorPath, ComesAsNearAsItCan) {
  EXPECT_EQ(mirror_of("/src"), "/tmp/XXX");
  EXPECT_EQ(mirror_of("/github/workspace", true), "/tmp/XXX/workspac");
}

}  // namespace
}  // namespace grindgate
