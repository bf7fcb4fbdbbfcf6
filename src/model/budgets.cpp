#include "model/budgets.h"

#include <algorithm>
#include <cmath>

#include "model/results.h"
#include "model/sizes.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {

bool pattern_applies(const std::string& pattern, const std::string& id) {
  return (!is_setup_id(id) || contains(pattern, setup_name)) &&
         (glob_match(pattern, id) || match_size(pattern, id));
}

bool applies_to_all(const Rule& rule, const std::vector<std::string>& ids) {
  return std::ranges::all_of(ids, [&](const std::string& id) {
    return std::ranges::any_of(rule.tests,
                               [&](const std::string& one) { return pattern_applies(one, id); });
  });
}

Limits merged_limits(const Budgets& budgets, const std::vector<std::string>& ids) {
  Limits limits;
  for (const Rule& rule : budgets.rules) {
    if (!applies_to_all(rule, ids)) continue;
    for (const auto& [metric, later] : rule.limits) {
      Limit& limit = limits[metric];
      // A limit that was written for a test must not be silenced by an earlier, wider "off".
      if (limit.severity == Severity::off && (!later.origin.empty() || later.growth)) {
        limit = {.noise_floor = std::move(limit.noise_floor)};
      }
      if (later.max) limit.max = later.max;
      if (later.max_increase) limit.max_increase = later.max_increase;
      if (later.noise_floor) limit.noise_floor = later.noise_floor;
      if (later.severity) limit.severity = later.severity;
      if (later.max_drift) limit.max_drift = later.max_drift;
      if (limit.max_drift && std::isinf(limit.max_drift->amount)) limit.max_drift.reset();
      if (later.growth) limit.growth = later.growth;
      if (!limit.severity && is_setup_id(ids.front())) limit.severity = Severity::warn;
      if (!later.origin.empty()) limit.origin = later.origin;
      if (limit.max && std::isinf(*limit.max)) limit.max.reset();
      if (limit.max_increase && std::isinf(limit.max_increase->amount)) limit.max_increase.reset();
    }
  }
  return limits;
}

Limits limits_for(const Budgets& budgets, const std::string& id) {
  Limits limits = merged_limits(budgets, {id});
  std::erase_if(limits, [](const auto& entry) {
    const Limit& limit = entry.second;
    return limit.severity == Severity::off ||
           (!limit.max && !limit.max_increase && !limit.max_drift);
  });
  return limits;
}

}  // namespace grindgate
