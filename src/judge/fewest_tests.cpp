#include "judge/fewest_tests.h"

#include <algorithm>

namespace grindgate {

std::vector<bool> fewest_tests(const std::vector<Candidate>& tests, std::size_t function_count) {
  std::vector<bool> is_chosen(tests.size());
  std::vector<int> guards(function_count);  // how many chosen tests guard each function
  const auto set_chosen = [&](std::size_t test, bool chosen) {
    is_chosen[test] = chosen;
    for (const std::size_t function : tests[test].functions) guards[function] += chosen ? 1 : -1;
  };
  const auto functions_with = [&](std::size_t test, int count) {
    return std::ranges::count(tests[test].functions, count, [&](auto one) { return guards[one]; });
  };
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (tests[i].is_required) set_chosen(i, true);
  }
  std::vector<std::size_t> order;
  while (true) {
    std::size_t best = 0;
    std::ptrdiff_t most = 0;
    for (std::size_t i = 0; i < tests.size(); ++i) {
      const std::ptrdiff_t gain = functions_with(i, 0);
      if (gain < most || (gain == most && tests[i].cost >= tests[best].cost)) continue;
      best = i;
      most = gain;
    }
    if (most == 0) break;
    set_chosen(order.emplace_back(best), true);
  }
  // Later choices may together do all that an earlier one did.
  for (const std::size_t test : order) {
    if (functions_with(test, 1) == 0) set_chosen(test, false);
  }
  return is_chosen;
}

}  // namespace grindgate
