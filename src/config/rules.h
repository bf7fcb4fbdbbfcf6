#pragma once

#include "config/yaml.h"
#include "model/config.h"

namespace grindgate::yaml {

// One item of `budgets`.
Rule rule_of(const Node& node);

// Throws an Error for a limit on a metric that its target does not measure. If the target cannot be
// known without the tests' ids, the judge checks the limit instead.
void check_limits_are_measured(const Config& config);

}  // namespace grindgate::yaml
