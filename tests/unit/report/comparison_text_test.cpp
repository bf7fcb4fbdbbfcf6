#include "report/comparison_text.h"

#include <gtest/gtest.h>

namespace grindgate {
namespace {

TEST(ComparisonText, NamesTheExceededLimitsOrElseAllThatApply) {
  const auto limits = [](bool over_ceiling, bool over_increase) {
    return labelled_limits_text({.metric = find_metric("ir"),
                                 .over_ceiling = over_ceiling,
                                 .over_increase = over_increase,
                                 .max = 5000,
                                 .max_increase = Margin{2, true}});
  };
  EXPECT_EQ(limits(false, false), "max 5,000, +2%");
  EXPECT_EQ(limits(true, false), "max 5,000");
  EXPECT_EQ(limits(false, true), "limit +2%");
  EXPECT_EQ(limits(true, true), "max 5,000, +2%");
  EXPECT_EQ(labelled_limits_text({.metric = find_metric("ir")}), "");
}

TEST(ComparisonText, OmitsASpreadThatIsTooSmallToPrint) {
  const Metric* rate = find_metric("d1_miss_rate");
  EXPECT_EQ(spread_text({.metric = rate, .spread = Spread{1, 1.5, 3}}), "1.00% to 1.50% in 3 runs");
  EXPECT_EQ(spread_text({.metric = rate, .spread = Spread{1, 1.001, 3}}), "");
}

}  // namespace
}  // namespace grindgate
