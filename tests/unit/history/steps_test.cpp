#include "history/steps.h"

#include <gtest/gtest.h>

#include "report/sparkline.h"
#include "sample_results.h"

namespace grindgate {
namespace {

History history_of(const std::vector<std::uint64_t>& counts) {
  History history{.tests = {{.id = "t"}}};
  std::uint32_t commit = 0;
  for (const std::uint64_t count : counts)
    history.tests[0].points.push_back({commit++, 0, false, PackedCounters({{Counter::Ir, count}})});
  return history;
}

TEST(Trends, AStepIsHalfAPercentAndBeyondTheNoiseFloor) {
  const std::vector wanted = {&metric_of(Cost::ir), &metric_of(Cost::peak_heap)};
  const History history = history_of({2'000'000, 2'009'000, 2'009'000, 2'020'000, 1'000, 5'000});
  const auto trends = find_trends(history, wanted, budgets_of(""));
  ASSERT_EQ(trends.size(), 1U);
  ASSERT_EQ(trends[0].steps.size(), 2U);
  EXPECT_EQ(trends[0].steps[0].from, 2U);
  EXPECT_EQ(trends[0].steps[0].to, 3U);
  EXPECT_EQ(trends[0].steps[0].rank, 1U);
  EXPECT_EQ(trends[0].steps[1].after, 1'000);
  EXPECT_EQ(trends[0].last, 5'000);
}

TEST(Sparkline, ScalesToTheRangeButLeavesNoiseFlat) {
  EXPECT_EQ(sparkline({0, 1, 2, 3, 4, 5, 6, 7}, 8), "▁▂▃▄▅▆▇█");
  EXPECT_EQ(sparkline({0, 1, 2, 3, 4, 5, 6, 7}, 2), "▄█");
  EXPECT_EQ(sparkline({1000, 1001, 1000}, 8), "▁▁▁");
  EXPECT_EQ(sparkline({0, 0}, 8), "▁▁");
  EXPECT_EQ(sparkline({}, 8), "");
}

}  // namespace
}  // namespace grindgate
