#pragma once

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// The verdict on one test. Either side may be null, but not both; `baseline` is a measured test.
TestVerdict judge_test(const TestResult* result, const TestResult* baseline,
                       const Budgets& budgets);

}  // namespace grindgate
