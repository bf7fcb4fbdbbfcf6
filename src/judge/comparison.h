#pragma once

#include <optional>

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Whether every counter that the metric needs is present.
bool is_measured(const Metric& metric, const Counters& counters);

// Compares one metric of a measured test with its limit and the baseline, using the best run.
// Returns nothing if the test lacks the metric. `baseline` may be null, and `limit` may be empty.
std::optional<MetricComparison> compare_metric(const Metric& metric, const Limit& limit,
                                               const TestResult& test, const TestResult* baseline);

}  // namespace grindgate
