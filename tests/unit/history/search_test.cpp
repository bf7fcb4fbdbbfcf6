#include "history/search.h"

#include <gtest/gtest.h>

#include <set>

namespace grindgate {
namespace {

TEST(BisectRange, FindsEachOf64CommitsInSixSteps) {
  for (std::size_t planted = 1; planted <= 64; ++planted) {
    int steps = 0;
    const Bracket found = bisect_range({0, 64}, [&](std::size_t i) {
      ++steps;
      return i >= planted;
    });
    EXPECT_EQ(found, (Bracket{planted - 1, planted}));
    EXPECT_EQ(steps, 6);
  }
}

TEST(BisectRange, StepsOverARunOfUnknownCommits) {
  for (const std::size_t planted : {5U, 30U, 60U}) {
    std::set<std::size_t> tried;
    const Bracket found = bisect_range({0, 64}, [&](std::size_t i) -> std::optional<bool> {
      EXPECT_TRUE(tried.insert(i).second);
      if (i > 20 && i < 40) return std::nullopt;
      return i >= planted;
    });
    EXPECT_EQ(found, (planted == 30 ? Bracket{20, 40} : Bracket{planted - 1, planted}));
    EXPECT_LE(tried.size(), planted == 30 ? 25U : 9U);
  }
}

}  // namespace
}  // namespace grindgate
