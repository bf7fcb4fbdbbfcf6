#pragma once

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Judges one test. Either `result` or `baseline` may be null, but not both. If `baseline` is given,
// it must be a measured test.
TestVerdict judge_test(const TestResult* result, const TestResult* baseline,
                       const Budgets& budgets);

// The matched entry if it has figures, and otherwise null.
inline const TestResult* if_measured(const TestResult* entry) {
  return entry != nullptr && entry->outcome == Outcome::measured ? entry : nullptr;
}

// Sets the state of a test without a cause from its comparisons, after those have been edited.
void update_state(TestVerdict& test);

}  // namespace grindgate
