#include "judge/drift.h"

#include <algorithm>
#include <cmath>

#include "judge/blame.h"
#include "judge/comparison.h"
#include "judge/judge.h"
#include "judge/test_verdict.h"
#include "model/conditions.h"

namespace grindgate {
namespace {

constexpr Margin drift_worth_a_notice{10, true};

bool any_accepts(const std::vector<AcceptTrailer>& trailers, const std::string& id) {
  return std::ranges::any_of(
      trailers, [&](const AcceptTrailer& one) { return pattern_applies(one.pattern, id); });
}

// A test's figures at one commit, and what the step to them from the one before means.
struct Stop {
  const HistoryCommit* commit = nullptr;
  Counters counters;
  bool conditions_changed = false;
  bool is_accepted = false;
  bool lacks_accepted_figures = false;  // they are those of a later commit than the accepted one
};

// The recorded figures, and then those of the merge base, which may have no record.
std::vector<Stop> stops_before(const TestVerdict& test, const Results& results,
                               const DriftInput& input) {
  const History& history = input.history;
  std::vector<Stop> stops;
  const TestHistory* past = history.find(test.id);
  for (std::size_t i = 0; past != nullptr && i < past->points.size(); ++i) {
    const HistoryPoint& point = past->points[i];
    const HistoryCommit& commit = history.commits[point.commit];
    const bool is_accepted = any_accepts(history.accepts_at(*past, i), past->id);
    stops.push_back({&commit, point.counters.unpacked(), point.conditions_changed, is_accepted,
                     is_accepted && !any_accepts(commit.accepts, past->id)});
  }
  Stop last{&history.commits.back()};
  last.conditions_changed =
      past != nullptr && !same_conditions(past->conditions, conditions_for(results, test.id));
  const std::size_t unrecorded = past != nullptr ? past->points.back().commit + 1 : 0;
  for (std::size_t i = unrecorded; i < history.commits.size(); ++i)
    last.is_accepted |= any_accepts(history.commits[i].accepts, test.id);
  if (input.baseline_is_base && test.baseline != nullptr) {
    last.counters = test.baseline->counters;
    last.lacks_accepted_figures = last.is_accepted && !any_accepts(last.commit->accepts, test.id);
  } else if (last.conditions_changed || last.is_accepted) {
    // Nothing says what the test cost before the change, so the change itself adds no drift.
    last.counters = test.result->counters;
    last.lacks_accepted_figures = last.is_accepted;
  } else {
    return stops;
  }
  const bool is_recorded = unrecorded == history.commits.size();
  if (!is_recorded || last.counters != stops.back().counters) stops.push_back(std::move(last));
  return stops;
}

// The counters that the test would have had at the start, under today's conditions. A step at
// which the conditions changed moves them along, and an accepted one replaces them.
struct Start {
  const HistoryCommit* commit = nullptr;
  Counters counters;
  std::size_t stop = 0;
};

Start start_of(const std::vector<Stop>& stops) {
  Start start{stops[0].commit, stops[0].counters};
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const Stop& stop = stops[i];
    if (stop.is_accepted) start = {stop.commit, stop.counters, i};
    for (const auto& [counter, count] : stop.counters) {
      const auto before = stops[i - 1].counters.find(counter);
      if (before == stops[i - 1].counters.end()) {
        start.counters[counter] = count;
      } else if (stop.conditions_changed && !stop.is_accepted) {
        std::uint64_t& value = start.counters[counter];
        value = before->second == 0 ? value + count
                                    : std::llround(static_cast<double>(value) /
                                                   static_cast<double>(before->second) *
                                                   static_cast<double>(count));
      }
    }
  }
  return start;
}

std::vector<Drift::Step> steps_of(const Metric& metric, const std::vector<Stop>& stops,
                                  std::size_t first) {
  std::vector<Drift::Step> steps;
  for (std::size_t i = first + 1; i < stops.size(); ++i) {
    const auto before = value_of(metric, stops[i - 1].counters);
    const auto after = value_of(metric, stops[i].counters);
    if (before && after && *before != *after && !stops[i].conditions_changed)
      steps.push_back({stops[i].commit->commit, stops[i].commit->subject, *before, *after});
  }
  return steps;
}

// Whether the metric is now above `counters` by more than the margin and the noise floor.
bool has_risen(const Metric& metric, const TestResult& test, const Counters& counters,
               const Margin& margin, const std::optional<std::vector<Margin>>& noise_floor) {
  const TestResult before{.counters = counters};
  const TestResult now{.counters = test.counters, .runs = test.runs};
  const auto compared =
      compare_metric(metric, {.max_increase = margin, .noise_floor = noise_floor}, now, &before);
  return compared && compared->over_increase;
}

// Drift is made of small steps, so one counts if it is a tenth of the noise floor.
std::vector<Margin> floor_of_a_step(const Limit& limit) {
  std::vector<Margin> floor = limit.noise_floor.value_or(std::vector<Margin>{});
  for (Margin& margin : floor) margin.amount /= 10;
  return floor;
}

void judge_test_drift(TestVerdict& test, const std::vector<Stop>& stops, const Budgets& budgets,
                      HasDrifted& notice) {
  const Start start = start_of(stops);
  const Limits limits = limits_for(budgets, test.id);
  const std::size_t noted = notice.tests.size();
  for (MetricComparison& comparison : test.comparisons) {
    const Metric& metric = *comparison.metric;
    const auto found = limits.find(&metric);
    if (found == limits.end()) continue;
    const Limit& limit = found->second;
    if (!limit.max_drift && !is_main(metric)) continue;
    const Margin margin = limit.max_drift.value_or(drift_worth_a_notice);
    if (!has_risen(metric, *test.result, start.counters, margin, limit.noise_floor)) continue;
    const double first = value_of(metric, start.counters).value_or(0);
    auto steps = steps_of(metric, stops, start.stop);
    if (limit.max_drift &&
        has_risen(metric, *test.result, stops.back().counters, {}, floor_of_a_step(limit))) {
      comparison.drift = std::make_shared<Drift>(
          Drift{start.commit->commit, first, value_of(metric, stops.back().counters).value_or(0),
                margin, std::move(steps)});
      comparison.status = limit.severity == Severity::warn ? Status::warned : Status::broken;
      comparison.blame = blame_for(metric, test.result->counters, *test.result, test.baseline);
      update_state(test);
    } else if (!steps.empty() && comparison.status == Status::unchanged &&
               notice.tests.size() == noted) {
      notice.tests.push_back({test.id, &metric, first, comparison.current});
    }
  }
}

// Whether the history lacks steps of the test: it has no record, the commit that accepted it has
// none, or the conditions changed somewhere among several commits.
bool has_gap(const TestVerdict& test, const std::vector<Stop>& stops, const DriftInput& input) {
  if (stops.empty() || (stops.size() == 1 && input.history.find(test.id) == nullptr))
    return test.baseline != nullptr && input.history.commits.size() > 1;
  const std::size_t start = start_of(stops).stop;
  if (stops[start].lacks_accepted_figures) return true;
  for (std::size_t i = start + 1; i < stops.size(); ++i) {
    if (stops[i].conditions_changed && stops[i].commit - stops[i - 1].commit > 1) return true;
  }
  return false;
}

bool has_drift_limit(const Limits& limits) {
  return std::ranges::any_of(limits,
                             [](const auto& one) { return one.second.max_drift.has_value(); });
}

void add_trends(TestVerdict& test, const std::vector<Stop>& stops) {
  for (MetricComparison& comparison : test.comparisons) {
    if (comparison.status == Status::unchanged || stops.size() < 2) continue;
    for (const Stop& stop : stops) {
      if (const auto value = value_of(*comparison.metric, stop.counters))
        comparison.trend.push_back(*value);
    }
  }
}

}  // namespace

bool limits_drift(const Verdict& verdict, const Budgets& budgets) {
  const auto is_limited = [&](const TestVerdict* test) {
    return !test->comparisons.empty() && has_drift_limit(limits_for(budgets, test->id));
  };
  return std::ranges::any_of(budgets.rules, has_drift_limit, &Rule::limits) &&
         std::ranges::any_of(verdict.tests_and_setups(), is_limited);
}

void judge_drift(Verdict& verdict, const Results& results, const Budgets& budgets,
                 const DriftInput& input) {
  HasDrifted notice{input.since};
  DriftIncomplete incomplete;
  for (auto* tests : {&verdict.tests, &verdict.setups}) {
    for (TestVerdict& test : *tests) {
      if (test.comparisons.empty() || test.cause) continue;
      const std::vector<Stop> stops = stops_before(test, results, input);
      if (has_gap(test, stops, input) && has_drift_limit(limits_for(budgets, test.id)))
        incomplete.tests.push_back(test.id);
      if (stops.empty()) continue;
      judge_test_drift(test, stops, budgets, notice);
      add_trends(test, stops);
    }
  }
  std::ranges::stable_sort(notice.tests, std::greater(), [](const HasDrifted::Test& test) {
    return test.current / std::max(test.start, 1e-3);
  });
  if (!notice.tests.empty()) verdict.notices.emplace_back(std::move(notice));
  if (!incomplete.tests.empty()) verdict.notices.emplace_back(std::move(incomplete));
  update_outcome(verdict);
}

}  // namespace grindgate
