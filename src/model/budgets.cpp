#include "model/budgets.h"

#include <cmath>

#include "util/glob.h"

namespace grindgate {

Limits limits_for(const Budgets& budgets, const std::string& id) {
  Limits limits;
  for (const Rule& rule : budgets.rules) {
    if (!glob_match_any(rule.tests, id)) continue;
    for (const auto& [metric, later] : rule.limits) {
      Limit& limit = limits[metric];
      // A limit that was written for a test must not be silenced by an earlier, wider "off".
      if (limit.severity == Severity::off && !later.origin.empty()) {
        limit = {.noise_floor = std::move(limit.noise_floor)};
      }
      if (later.max) limit.max = later.max;
      if (later.max_increase) limit.max_increase = later.max_increase;
      if (later.noise_floor) limit.noise_floor = later.noise_floor;
      if (later.severity) limit.severity = later.severity;
      if (!later.origin.empty()) limit.origin = later.origin;
      if (limit.max && std::isinf(*limit.max)) limit.max.reset();
      if (limit.max_increase && std::isinf(limit.max_increase->amount)) limit.max_increase.reset();
    }
  }
  std::erase_if(limits, [](const auto& entry) {
    const Limit& limit = entry.second;
    return limit.severity == Severity::off || (!limit.max && !limit.max_increase);
  });
  return limits;
}

}  // namespace grindgate
