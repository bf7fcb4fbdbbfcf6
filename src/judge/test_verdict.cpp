#include "judge/test_verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "judge/blame.h"
#include "judge/comparison.h"
#include "model/selection.h"

namespace grindgate {
namespace {

// Why a limit cannot be checked; empty if it can, or is a default that has nothing to apply to.
std::string why_unchecked(const Metric& metric, const Limit& limit, const TestResult& test,
                          const TestResult* baseline) {
  const bool now = is_measured(metric, test.counters);
  const bool before = baseline != nullptr && is_measured(metric, baseline->counters);
  if (!now && !limit.origin.empty()) {
    return fmt::format(
        "{0}: {1} has a limit but was not measured; measure it, or set \"{1}: off\" for this test",
        limit.origin, metric.key);
  }
  if (!now && before) {
    return fmt::format(
        "{0} is in the baseline but was not measured; measure it, accept the test without it, or "
        "set \"{0}: off\"",
        metric.key);
  }
  if (now && !before && baseline != nullptr && limit.max_increase) {
    return fmt::format("the baseline has no {} to compare with; accept the test to record it",
                       metric.key);
  }
  return "";
}

// A program that stops before its work looks like a great gain.
bool did_nothing(const TestResult& test, const TestResult* baseline) {
  const Metric& ir = metric_of(Cost::ir);
  return baseline != nullptr && count_of(ir, test.counters) == 0U &&
         count_of(ir, baseline->counters).value_or(0) > 0;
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
  if (did_nothing(test, verdict.baseline))
    verdict.cause = "it executed no instructions, so it cannot have run";
  verdict.comparisons.reserve(metrics().size());
  for (const Metric& metric : metrics()) {
    const auto found = limits.find(&metric);
    const bool limited = found != limits.end();
    if (limited && verdict.cause.empty())
      verdict.cause = why_unchecked(metric, found->second, test, verdict.baseline);
    if (auto comparison =
            compare_metric(metric, limited ? found->second : no_limit, test, verdict.baseline)) {
      verdict.comparisons.push_back(std::move(*comparison));
    }
  }
  verdict.state = verdict.cause.empty() ? state_of(verdict.comparisons, verdict.baseline != nullptr)
                                        : TestState::error;
  for (MetricComparison& comparison : verdict.comparisons) {
    if (verdict.state == TestState::error && comparison.status == Status::improved)
      comparison.status = Status::steady;
    if (comparison.metric->key != "ir") continue;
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
    verdict.cause = "it is in the baseline but no longer exists";
  } else if (has_error(*result)) {
    verdict.state = TestState::error;
    verdict.cause = result->cause.empty() ? name_in(outcome_names, result->outcome) : result->cause;
  } else if (result->outcome == Outcome::skipped) {
    verdict.state = baseline != nullptr ? TestState::missing : TestState::skipped;
    verdict.cause = result->cause.empty() ? "it skipped itself" : result->cause;
    if (baseline != nullptr) verdict.cause.insert(0, "it is in the baseline but now skipped: ");
  } else {
    judge_measured(*result, budgets, verdict);
  }
  verdict.fails = verdict.state == TestState::error || verdict.state == TestState::regressed ||
                  (verdict.state == TestState::missing && budgets.on_missing == Severity::fail);
  return verdict;
}

}  // namespace grindgate
