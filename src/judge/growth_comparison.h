#pragma once

#include <cstdint>
#include <vector>

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Finds how a metric grows over a series, for the whole test and for each function, and compares
// that with the limit's `growth` or else with the baseline. There are at least four sizes, each
// with a test that has the metric, and with a baseline entry or null.
GrowthComparison compare_growth(const Metric& metric, const Limit& limit,
                                const std::vector<std::uint64_t>& sizes,
                                const std::vector<const TestResult*>& tests,
                                const std::vector<const TestResult*>& entries);

}  // namespace grindgate
