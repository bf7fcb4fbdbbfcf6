#include "judge/review.h"

#include <algorithm>
#include <map>
#include <set>

#include "judge/comparison.h"
#include "judge/judge.h"
#include "judge/left_out.h"
#include "judge/settings_edits.h"
#include "judge/test_verdict.h"
#include "judge/whole_run.h"
#include "model/selection.h"

namespace grindgate {
namespace {

using Edits = std::vector<ReviewedEdit>;

// The largest increase that any of the margins allows from this value.
double widest(const std::vector<Margin>& margins, double value) {
  double most = 0;
  for (const Margin& margin : margins)
    most = std::max(most, margin.relative ? value * margin.amount / 100 : margin.amount);
  return most;
}

// The ways in which `now` allows more than `before`. A relative and an absolute margin, such as 5%
// and 4 KiB, are compared by what each allows for the test's own counters.
std::vector<Edit> loosened_limits(const Metric& metric, const Limit& before, const Limit& now,
                                  const Counters& counters) {
  std::vector<Edit> found;
  if (before.severity != Severity::warn && now.severity == Severity::warn)
    found.emplace_back(SeverityLowered{&metric});
  if (before.max && (!now.max || *now.max > *before.max))
    found.emplace_back(MaxRaised{&metric, *before.max, now.max});
  const double value = value_of(metric, counters).value_or(0);
  if (before.max_drift &&
      (!now.max_drift || widest({*now.max_drift}, value) > widest({*before.max_drift}, value)))
    found.emplace_back(MaxIncreaseRaised{&metric, *before.max_drift, now.max_drift, true});
  if (!before.max_increase) return found;

  if (!now.max_increase ||
      widest({*now.max_increase}, value) > widest({*before.max_increase}, value)) {
    found.emplace_back(MaxIncreaseRaised{&metric, *before.max_increase, now.max_increase});
  }
  if (!now.max_increase) return found;

  const auto count = static_cast<double>(count_of(metric, counters).value_or(0));
  const NoiseFloorRaised floors{&metric, before.noise_floor.value_or(std::vector<Margin>{}),
                                now.noise_floor.value_or(std::vector<Margin>{})};
  if (widest(floors.after, count) > widest(floors.before, count)) found.emplace_back(floors);
  return found;
}

void add_budget_edits(const Verdict& verdict, const Budgets& before, const Budgets& now,
                      Edits& edits) {
  if (before.rules == now.rules) return;
  for (const TestVerdict* judged : verdict.tests_and_setups()) {
    const TestVerdict& test = *judged;
    if (test.comparisons.empty()) continue;
    const Limits limits = limits_for(now, test.id);
    for (const auto& [metric, old] : limits_for(before, test.id)) {
      if (old.origin.empty() && !is_measured(*metric, test.result->counters)) continue;
      const auto limit = limits.find(metric);
      if (limit == limits.end()) {
        edits.push_back({MetricTurnedOff{metric}, test.id});
        continue;
      }
      for (const auto& edit : loosened_limits(*metric, old, limit->second, test.result->counters))
        edits.push_back({edit, test.id});
    }
  }
}

// A baseline value that is raised further than the test needs would hide a later regression, so
// this compares the two baselines with each other. `accepted` is the test's result if the review
// already lists it as accepted. A value that only matches that result is not reported again.
void add_raised_values(const TestResult& old, const TestResult& entry, const TestResult* accepted,
                       const Budgets& budgets, Edits& edits) {
  for (const auto& [metric, limit] : limits_for(budgets, old.id)) {
    const Limit growth{.max_increase = limit.max_increase, .noise_floor = limit.noise_floor};
    const auto raised = compare_metric(*metric, growth, entry, &old);
    if (!raised || raised->status != Status::broken) continue;
    const auto excess = accepted ? compare_metric(*metric, growth, entry, accepted) : std::nullopt;
    if (excess && excess->status != Status::broken) continue;
    edits.push_back(
        {BaselineValueRaised{metric, raised->baseline.value_or(0), raised->current}, entry.id});
  }
}

void add_baseline_edits(const Results& before, const Results& now, const Budgets& budgets,
                        const std::map<std::string, const TestResult*>& accepted, Edits& edits) {
  const Matching matching = match_tests(now, before);
  const auto changed_settings = comparability(now, before, matching).changed_settings;
  std::set<const TestResult*> kept;
  const auto check_entry = [&](const TestResult& entry) {
    const Match match = matching.find(entry.id);
    const TestResult* old = if_measured(match.entry);
    if (old == nullptr || entry.outcome != Outcome::measured) return;
    kept.insert(old);
    if (match.by == MatchedBy::profile) edits.push_back({BaselineEntryRenamed{}, old->id});
    const auto changed = changed_settings.find(target_of(entry.id));
    if (changed != changed_settings.end()) {
      if (!is_setup_id(entry.id))
        edits.push_back({BaselineSettingsChanged{changed->second}, entry.id});
    } else if (entry.counters != old->counters) {
      const auto result = accepted.find(entry.id);
      add_raised_values(*old, entry, result != accepted.end() ? result->second : nullptr, budgets,
                        edits);
    }
  };
  std::ranges::for_each(now.tests, check_entry);
  std::ranges::for_each(now.setups, check_entry);
  for (const auto* entries : {&before.tests, &before.setups}) {
    for (const TestResult& old : *entries) {
      // A set-up that goes with all the tests of its program needs no line of its own.
      const bool is_implied = is_setup_id(old.id) && !has_target(now, target_of(old.id));
      if (old.outcome == Outcome::measured && !kept.contains(&old) && !is_implied)
        edits.push_back({BaselineEntryRemoved{}, old.id});
    }
  }
}

// Compares each series as the two gates judge it.
void add_series_edits(const Verdict& before, const Verdict& now, Edits& edits) {
  for (const SeriesVerdict& old : before.series) {
    const auto same = std::ranges::find(now.series, old.id, &SeriesVerdict::id);
    const SeriesVerdict none;
    const SeriesVerdict& series = same != now.series.end() ? *same : none;
    for (const GrowthComparison& was : old.comparisons) {
      if (!was.limit) continue;
      const auto is = std::ranges::find(series.comparisons, was.metric, &GrowthComparison::metric);
      const bool is_judged = is != series.comparisons.end();
      const auto limit = is_judged && !is->limit_is_baseline ? is->limit : std::nullopt;
      if (!was.limit_is_baseline && limit.value_or(Growth::faster) > *was.limit)
        edits.push_back({GrowthRaised{was.metric, *was.limit, limit}, old.id});
      if (was.status == Status::broken && !series.fails())
        edits.push_back({GrowthAccepted{was.metric, *was.limit, was.growth.least}, old.id});
    }
  }
}

Edits whole_gate_edits(const Gate& before, const Gate& now) {
  Edits edits;
  if (before.baseline != nullptr && now.baseline == nullptr) edits.push_back({BaselineDeleted{}});
  if (before.baseline == nullptr && now.baseline != nullptr)
    edits.push_back({BaselineAdded{now.baseline->tests.size()}});
  if (before.config.budgets.on_missing < now.config.budgets.on_missing)
    edits.push_back({OnMissingLowered{}});
  for (const Target& old : before.config.targets) {
    const auto same = [&](const Target& one) {
      return one.name == old.name && !one.command.empty();
    };
    if (!old.command.empty() && std::ranges::none_of(now.config.targets, same))
      edits.push_back({TargetRemoved{old.name}});
  }
  if (now.config.reruns > before.config.reruns)
    edits.push_back({RerunsRaised{before.config.reruns, now.config.reruns}});
  for (auto& edit : settings_edits(before.config, now.config, before.baseline))
    edits.push_back({std::move(edit)});
  return edits;
}

}  // namespace

Review review_edits(const Results& results, const Verdict& verdict, const Gate& before,
                    const Gate& now, const std::vector<std::string>& only) {
  Review review{.edits = whole_gate_edits(before, now)};
  std::set<std::string> failing;
  for (const TestVerdict* test : verdict.tests_and_setups()) {
    if (test->fails) failing.insert(test->id);
  }
  std::map<std::string, const TestResult*> accepted;
  const Verdict old_verdict = judge(results, before.baseline, before.config.budgets, only);
  for (const TestVerdict* test : old_verdict.tests_and_setups()) {
    if (!test->fails || failing.contains(test->id)) continue;
    accepted.emplace(test->id, test->result);
    review.accepted.push_back(*test);
  }

  if (now.baseline != nullptr) {
    for (const LeftOut& entry : now.baseline->left_out)
      review.edits.push_back({NoLongerMeasured{lost_tools(entry)}, entry.id});
  }
  add_series_edits(old_verdict, verdict, review.edits);
  add_budget_edits(verdict, before.config.budgets, now.config.budgets, review.edits);
  if (before.baseline != nullptr && now.baseline != nullptr)
    add_baseline_edits(*before.baseline, *now.baseline, before.config.budgets, accepted,
                       review.edits);
  return review;
}

}  // namespace grindgate
