#pragma once

#include <optional>

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Whether the counters hold all that the metric needs.
bool is_measured(const Metric& metric, const Counters& counters);

// One metric of a measured test, judged on its best run; absent if the test lacks the metric.
// `baseline` may be null, and `limit` empty.
std::optional<MetricComparison> compare_metric(const Metric& metric, const Limit& limit,
                                               const TestResult& test, const TestResult* baseline);

}  // namespace grindgate
