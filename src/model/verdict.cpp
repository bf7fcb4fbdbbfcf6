#include "model/verdict.h"

#include <algorithm>
#include <tuple>

namespace grindgate {

const GrowthCurve& GrowthComparison::first_curve() const {
  if (functions.empty()) return total;
  const GrowthCurve& function = functions.front();
  return std::tie(function.status, function.growth.least) >=
                 std::tie(total.status, total.growth.least)
             ? function
             : total;
}

bool SeriesVerdict::exceeds_baseline() const {
  return std::ranges::any_of(comparisons, [](const GrowthComparison& one) {
    return one.limit_is_baseline && one.status != Status::unchanged;
  });
}

std::size_t Verdict::count(TestState state) const {
  return std::ranges::count(tests, state, &TestVerdict::state);
}

std::vector<const TestVerdict*> Verdict::tests_and_setups() const {
  std::vector<const TestVerdict*> all;
  all.reserve(tests.size() + setups.size());
  for (const TestVerdict& test : tests) all.push_back(&test);
  for (const TestVerdict& setup : setups) all.push_back(&setup);
  return all;
}

}  // namespace grindgate
