// Every node of the tree is allocated from a stack of its own.

#include <gtest/gtest.h>

#include <memory>

struct Node {
  std::unique_ptr<Node> left;
  std::unique_ptr<Node> right;
};

__attribute__((noinline)) std::unique_ptr<Node> build(int depth) {
  auto node = std::make_unique<Node>();
  if (depth > 1) {
    node->left = build(depth - 1);
    node->right = build(depth - 1);
  }
  return node;
}

TEST(Tree, Small) { EXPECT_TRUE(build(8)); }
TEST(Tree, Large) { EXPECT_TRUE(build(17)); }
