#include "report/source_lines.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace grindgate {
namespace {

// Each pair as "OLD>NEW" line numbers, with 0 for a side that is absent and "*" for a change.
std::string pairs_text(const SourceDiff* diff) {
  const std::vector<LineDetail> before = {
      {"a.c", 1, "f", "++i;", 10}, {"a.c", 2, "f", "old();", 20}, {"a.c", 3, "f", "++i;", 30}};
  const std::vector<LineDetail> now = {{"a.c", 1, "f", "++i;", 10},
                                       {"a.c", 2, "f", "one();", 5},
                                       {"a.c", 3, "f", "two();", 5},
                                       {"a.c", 4, "f", "++i;", 90}};
  std::string text;
  for (const LinePair& pair : paired_lines(now, before, diff, 10)) {
    text += fmt::format("{}>{}{} ", pair.before ? pair.before->line : 0,
                        pair.now ? pair.now->line : 0, pair.is_changed ? "*" : "");
  }
  return text;
}

TEST(SourceLines, ArePairedByTextWithoutADiff) {
  EXPECT_EQ(pairs_text(nullptr), "1>1 2>0 0>2 0>3 3>4 ");
}

TEST(SourceLines, ArePairedThroughTheDiff) {
  const SourceDiff diff{{{"a.c", "a.c", 1, 1, {" ++i;", "-old();", "+one();", "+two();", " ++i;"}}},
                        {"a.c"}};
  EXPECT_EQ(pairs_text(&diff), "1>1 2>0* 0>2* 0>3* 3>4 ");
}

}  // namespace
}  // namespace grindgate
