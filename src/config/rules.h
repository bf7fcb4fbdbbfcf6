#pragma once

#include "config/yaml.h"
#include "model/config.h"

namespace grindgate::yaml {

// One item of `budgets`.
Rule rule_of(const Node& node);

// Throws bad input for a limit that is plainly on something that its target does not measure.
// A limit that only a test's id can place is left to the judge.
void check_limits_are_measured(const Config& config);

}  // namespace grindgate::yaml
