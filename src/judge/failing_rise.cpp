#include "judge/failing_rise.h"

#include <algorithm>

#include "judge/comparison.h"

namespace grindgate {
namespace {

NoLimit why_no_rise_fails(const Limits& limits, bool has_baseline) {
  const auto found = limits.find(&metric_of(Cost::ir));
  if (found == limits.end()) return NoLimit::off;
  const Limit& limit = found->second;
  if (limit.severity == Severity::warn) return NoLimit::only_warns;
  if (limit.max_increase) return has_baseline ? NoLimit::off : NoLimit::no_baseline;
  return limit.max_drift ? NoLimit::only_drift : NoLimit::off;
}

}  // namespace

// It searches with the judge's own comparison, so that the two cannot disagree about a limit.
TestAudit find_failing_rise(const TestVerdict& test, const Budgets& budgets) {
  TestAudit audit{.id = test.id, .why_not = NoLimit::not_measured};
  if (test.result == nullptr || !test.result->counters.contains(Counter::Ir)) return audit;
  audit.ir = test.result->counters.at(Counter::Ir);
  if (test.state == TestState::error) return audit;

  // Without their sites, these copies are cheap to compare.
  TestResult now{.counters = test.result->counters};
  const TestResult before{.counters =
                              test.baseline != nullptr ? test.baseline->counters : Counters()};
  const Limits limits = limits_for(budgets, test.id);
  const auto fails_at = [&](std::uint64_t rise) {
    now.counters[Counter::Ir] = audit.ir + rise;
    return std::ranges::any_of(limits, [&](const auto& entry) {
      const auto& [metric, limit] = entry;
      if (std::ranges::count(metric->counted, Counter::Ir) == 0) return false;
      const auto comparison = compare_metric(*metric, limit, now, &before);
      return comparison && comparison->status == Status::broken;
    });
  };
  std::uint64_t low = 0;
  std::uint64_t high = std::uint64_t{1} << 52;
  if (!fails_at(high)) {
    audit.why_not = why_no_rise_fails(limits, test.baseline != nullptr);
    return audit;
  }
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (fails_at(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  audit.failing_rise = high;
  return audit;
}

}  // namespace grindgate
