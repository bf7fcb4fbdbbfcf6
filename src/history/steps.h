#pragma once

#include <vector>

#include "model/budgets.h"
#include "model/trend.h"

namespace grindgate {

// A trend for each test and each of the metrics that it has, in the order of the tests. A step is a
// change of at least 0.5% that is beyond the metric's noise floor. No step has a blame yet.
std::vector<Trend> find_trends(const History& history, const std::vector<const Metric*>& metrics,
                               const Budgets& budgets);

}  // namespace grindgate
