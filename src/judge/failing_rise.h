#pragma once

#include "model/audit.h"
#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Fills in the test's id, its instructions, and how many more would fail it or why none would.
TestAudit find_failing_rise(const TestVerdict& test, const Budgets& budgets);

}  // namespace grindgate
