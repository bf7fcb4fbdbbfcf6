#include "model/budgets.h"

#include <algorithm>
#include <cmath>

#include "model/results.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {

bool pattern_applies(const std::string& pattern, const std::string& id) {
  return (!is_setup_id(id) || contains(pattern, setup_name)) && glob_match(pattern, id);
}

Limits limits_for(const Budgets& budgets, const std::string& id) {
  Limits limits;
  for (const Rule& rule : budgets.rules) {
    const auto applies = [&](const std::string& pattern) { return pattern_applies(pattern, id); };
    if (std::ranges::none_of(rule.tests, applies)) continue;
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
      if (!limit.severity && is_setup_id(id)) limit.severity = Severity::warn;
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
