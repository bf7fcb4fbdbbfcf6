#include <gmock/gmock.h>

#include "model/matching.h"
#include "model/series.h"

namespace grindgate {
namespace {

// The series among tests that have `pattern` as their id, with each of `numbers` in place of "#".
std::vector<std::string> series_among(const std::string& pattern, const std::vector<int>& numbers,
                                      bool is_benchmark = true) {
  Results results;
  if (is_benchmark) results.conditions["b"].settings[iterations_setting] = "100";
  for (const int number : numbers) {
    std::string id = pattern;
    results.tests.push_back({id.replace(id.find('#'), 1, std::to_string(number))});
  }
  std::vector<std::string> ids;
  for (const Series& series : find_series(results, {})) ids.push_back(series.id);
  return ids;
}

TEST(BenchmarkSeries, IsARangeOfTheFirstArgument) {
  const std::vector range = {8, 64, 512, 4096};
  EXPECT_THAT(series_among("b::BM_x/#", range), testing::ElementsAre("b::BM_x/{n}"));
  EXPECT_THAT(series_among("b::Fixture/x/size:#/2/min_time:0.5", range),
              testing::ElementsAre("b::Fixture/x/size:{n}/2/min_time:0.5"));
}

TEST(BenchmarkSeries, IsNotMadeOfOtherNumbers) {
  EXPECT_THAT(series_among("b::BM_x/#", {8, 64, 512}), testing::IsEmpty());
  EXPECT_THAT(series_among("b::BM_x/#", {1, 2, 3, 4, 5}), testing::IsEmpty());
  EXPECT_THAT(series_among("b::BM_x/threads:#", {1, 2, 4, 8}), testing::IsEmpty());
  EXPECT_THAT(series_among("b::group/case/#", {8, 64, 512, 4096}, false), testing::IsEmpty());
}

}  // namespace
}  // namespace grindgate
