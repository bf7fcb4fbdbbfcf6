#include "judge/test_verdict.h"

#include <algorithm>

#include "judge/blame.h"
#include "judge/comparison.h"
#include "model/selection.h"

namespace grindgate {
namespace {

// Why a limit cannot be checked. Returns nothing if it can be, or if it is a built-in default for a
// metric that neither run measured.
std::optional<Cause> why_unchecked(const Metric& metric, const Limit& limit, const TestResult& test,
                                   const TestResult* baseline) {
  // Older baselines lack these figures, which must not fail a gate that does not ask for them.
  if ((metric.cost == Cost::untracked_bytes || is_setup_id(test.id)) && limit.origin.empty() &&
      limit.severity == Severity::warn)
    return std::nullopt;
  const bool now = is_measured(metric, test.counters);
  const bool before = baseline != nullptr && is_measured(metric, baseline->counters);
  if (!now && !limit.origin.empty()) return LimitedMetricNotMeasured{&metric, limit.origin};
  if (!now && before) return BaselineMetricNotMeasured{&metric};
  if (now && !before && baseline != nullptr && limit.max_increase)
    return MetricNotInBaseline{&metric};
  return std::nullopt;
}

// Without this check, a program that stops before doing its work would look like an improvement.
bool did_nothing(const TestResult& test, const TestResult* baseline) {
  const Metric& ir = metric_of(Cost::ir);
  return baseline != nullptr && count_of(ir, test.counters) == 0U &&
         count_of(ir, baseline->counters).value_or(0) > 0;
}

// Heap that only moved to where massif cannot see it is no improvement. An older baseline does not
// say how much was there before, so all of it may be new.
void discount_moved_heap(std::vector<MetricComparison>& comparisons) {
  const auto untracked =
      std::ranges::find(comparisons, &metric_of(Cost::untracked_bytes), &MetricComparison::metric);
  if (untracked == comparisons.end()) return;
  const double rise = untracked->current - untracked->baseline.value_or(0);
  for (MetricComparison& heap : comparisons) {
    if (heap.status != Status::improved || heap.metric->tool != Tool::massif) continue;
    const bool explains_drop =
        heap.metric->unit == Unit::bytes && 10 * rise >= heap.baseline.value_or(0) - heap.current;
    if (!untracked->over_increase && !explains_drop) continue;
    heap.status = Status::unchanged;
    heap.blame = {};
  }
}

TestState state_of(const std::vector<MetricComparison>& comparisons, bool has_baseline) {
  const auto any = [&](Status status) {
    return std::ranges::count(comparisons, status, &MetricComparison::status) > 0;
  };
  if (any(Status::broken)) return TestState::regressed;
  if (any(Status::warned)) return TestState::warned;
  if (!has_baseline) return TestState::added;
  return any(Status::improved) ? TestState::improved : TestState::unchanged;
}

void judge_measured(const TestResult& test, const Budgets& budgets, TestVerdict& verdict) {
  const Limits limits = limits_for(budgets, test.id);
  const Limit no_limit;
  if (did_nothing(test, verdict.baseline)) verdict.cause = NoInstructionsExecuted{};
  verdict.comparisons.reserve(std::ranges::count_if(
      metrics(), [&](const Metric& metric) { return is_measured(metric, test.counters); }));
  for (const Metric& metric : metrics()) {
    const auto found = limits.find(&metric);
    const bool limited = found != limits.end();
    if (limited && !verdict.cause)
      verdict.cause = why_unchecked(metric, found->second, test, verdict.baseline);
    if (auto comparison =
            compare_metric(metric, limited ? found->second : no_limit, test, verdict.baseline)) {
      verdict.comparisons.push_back(std::move(*comparison));
    }
  }
  discount_moved_heap(verdict.comparisons);
  verdict.state = !verdict.cause ? state_of(verdict.comparisons, verdict.baseline != nullptr)
                                 : TestState::error;
  for (MetricComparison& comparison : verdict.comparisons) {
    if (verdict.state == TestState::error && comparison.status == Status::improved)
      comparison.status = Status::unchanged;
    if (comparison.metric != &metric_of(Cost::ir)) continue;
    verdict.instructions =
        blame_for(Cost::ir, static_cast<std::uint64_t>(comparison.current), test, verdict.baseline);
  }
}

}  // namespace

TestVerdict judge_test(const TestResult* result, const TestResult* baseline,
                       const Budgets& budgets) {
  TestVerdict verdict{
      .id = result != nullptr ? result->id : baseline->id, .result = result, .baseline = baseline};
  if (result == nullptr) {
    verdict.state = TestState::missing;
    verdict.cause = TestRemoved{baseline->parameter};
  } else if (has_error(*result)) {
    verdict.state = TestState::error;
    verdict.cause = TestNotMeasured{result->outcome, result->cause};
  } else if (result->outcome == Outcome::skipped) {
    verdict.state = baseline != nullptr ? TestState::missing : TestState::skipped;
    verdict.cause = TestSkipped{result->cause, baseline != nullptr};
  } else {
    judge_measured(*result, budgets, verdict);
  }
  verdict.fails = verdict.state == TestState::error || verdict.state == TestState::regressed ||
                  (verdict.state == TestState::missing && budgets.on_missing == Severity::fail);
  return verdict;
}

void update_state(TestVerdict& test) {
  test.state = state_of(test.comparisons, test.baseline != nullptr);
  test.fails = test.state == TestState::regressed;
}

}  // namespace grindgate
