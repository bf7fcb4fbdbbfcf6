#include "model/source_diff.h"

#include <gmock/gmock.h>

namespace grindgate {
namespace {

const SourceDiff& sample_diff() {
  static const SourceDiff diff{
      parse_hunks("diff --git a/old name.c b/new name.c\n--- a/old name.c\t\n+++ b/new name.c\t\n"
                  "@@ -2,3 +2,4 @@ int f() {\n two\n--- three\n+++ three\n+extra\n four\n"
                  "@@ -20 +20,0 @@\n-gone\n\\ No newline at end of file\n"
                  "diff --git a/b.c b/b.c\n--- /dev/null\n+++ b/b.c\n@@ -0,0 +1 @@\n+all\r\n")};
  return diff;
}

TEST(SourceDiff, TakesLinesThatLookLikeHeadersAsContent) {
  const auto& hunks = sample_diff().hunks;
  ASSERT_EQ(hunks.size(), 3U);
  EXPECT_EQ(hunks[0].file + " < " + hunks[0].old_file, "new name.c < old name.c");
  EXPECT_THAT(hunks[0].lines,
              testing::ElementsAre(" two", "--- three", "+++ three", "+extra", " four"));
  EXPECT_EQ(hunks[2].old_file, "");
  EXPECT_THAT(hunks[2].lines, testing::ElementsAre("+all"));
}

TEST(SourceDiff, MapsEachLineToItsOldNumber) {
  std::vector<int> old_lines;
  for (const int line : {1, 2, 3, 4, 5, 6, 20, 21})
    old_lines.push_back(sample_diff().old_line("new name.c", line).value_or(0));
  EXPECT_THAT(old_lines, testing::ElementsAre(1, 2, 0, 0, 4, 5, 19, 21));
  EXPECT_TRUE(sample_diff().is_changed("b.c", 1));
  EXPECT_FALSE(sample_diff().is_changed("other.c", 3));
}

TEST(SourceDiff, FindsTheHunkThatShowsALine) {
  EXPECT_EQ(sample_diff().hunk_at("new name.c", 5), sample_diff().hunks.data());
  EXPECT_EQ(sample_diff().hunk_at("new name.c", 6), nullptr);
}

}  // namespace
}  // namespace grindgate
