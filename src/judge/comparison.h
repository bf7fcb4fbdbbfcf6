#pragma once

#include <optional>

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Whether every counter that the metric needs is present.
bool is_measured(const Metric& metric, const Counters& counters);

// Whether a run cost so much less than the baseline under this tool that it must have taken another
// path, as a test does that finds a cache which an earlier run wrote.
bool is_far_below(Tool tool, const Counters& run, const Counters& baseline);

// Compares one metric of a measured test with its limit and the baseline, using the best run.
// A run that is far below the baseline counts only if all runs are. Returns nothing if the test
// lacks the metric. `baseline` may be null, and `limit` may be empty.
std::optional<MetricComparison> compare_metric(const Metric& metric, const Limit& limit,
                                               const TestResult& test, const TestResult* baseline);

}  // namespace grindgate
