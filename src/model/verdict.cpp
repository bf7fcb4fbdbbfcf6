#include "model/verdict.h"

#include <algorithm>

namespace grindgate {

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
