#include "judge/series.h"

#include <algorithm>
#include <map>

#include "judge/comparison.h"
#include "judge/growth_comparison.h"
#include "judge/growth_fit.h"
#include "judge/judge.h"
#include "judge/whole_run.h"
#include "model/selection.h"
#include "model/series.h"
#include "util/glob.h"

namespace grindgate {
namespace {

using VerdictsById = std::map<std::string_view, const TestVerdict*>;

// Misses jump when the data outgrows a cache, and memory is mapped and written in large steps. So
// other metrics are judged only where a rule asks for it.
bool grows_smoothly(const Metric& metric) {
  return is_main(metric) || (metric.tool == Tool::massif && metric.cost != Cost::untracked_bytes);
}

bool asks_for_growth(const Limits& limits) {
  return std::ranges::any_of(limits, [](const auto& entry) {
    return entry.second.severity != Severity::off &&
           entry.second.growth.value_or(Growth::faster) != Growth::faster;
  });
}

// Doubling sizes. If the series has those already, they go on to 16 times its largest.
std::vector<std::uint64_t> better_sizes(const std::vector<std::uint64_t>& sizes) {
  const std::uint64_t first = are_spread_out(sizes) ? sizes.back() : sizes.front();
  return {first, 2 * first, 4 * first, 8 * first, 16 * first};
}

void compare_metrics(SeriesVerdict& series, const std::vector<const TestResult*>& entries,
                     const Limits& limits, const std::string& origin) {
  for (const Metric& metric : metrics()) {
    const Limit limit = limits.contains(&metric) ? limits.at(&metric) : Limit{};
    if (limit.severity == Severity::off || !(limit.growth || grows_smoothly(metric))) continue;
    const auto has_it = [&](const TestResult* test) { return is_measured(metric, test->counters); };
    if (std::ranges::all_of(series.tests, has_it)) {
      series.comparisons.push_back(
          compare_growth(metric, limit, series.sizes, series.tests, entries));
    } else if (limit.growth.value_or(Growth::faster) != Growth::faster) {
      series.cause = LimitedMetricNotMeasured{&metric, origin};
    }
  }
}

// The place of the last rule that limits the growth of these tests.
std::string origin_of_growth(const Budgets& budgets, const std::vector<std::string>& ids) {
  std::string origin;
  for (const Rule& rule : budgets.rules) {
    if (asks_for_growth(rule.limits) && applies_to_all(rule, ids)) origin = rule.origin;
  }
  return origin;
}

SeriesVerdict judge_one(const Series& found, const VerdictsById& verdicts, const Budgets& budgets,
                        bool is_whole) {
  SeriesVerdict series{.id = found.id, .state = TestState::skipped};
  std::vector<const TestResult*> entries;
  for (const auto& [size, test] : found.members) {
    const auto judged = verdicts.find(test->id);
    const bool repeats = !series.sizes.empty() && series.sizes.back() == size;
    if (judged == verdicts.end() || test->outcome != Outcome::measured || size == 0 || repeats)
      continue;
    series.sizes.push_back(size);
    series.tests.push_back(test);
    entries.push_back(judged->second->cause ? nullptr : judged->second->baseline);
  }
  if (!found.has_sizes) {
    series.cause = SizesUnknown{};
  } else if (series.sizes.size() < fewest_sizes) {
    series.cause = TooFewSizes{series.sizes.size(), found.members.size(), !is_whole};
  }
  if (series.cause) return series;

  const Limits limits = merged_limits(budgets, found.ids());
  const auto compared = entries.size() - std::ranges::count(entries, nullptr);
  if (!asks_for_growth(limits) && compared > 0 && compared < fewest_sizes)
    series.cause = TooFewSizesInBaseline{};
  if (asks_for_growth(limits) && !are_spread_out(series.sizes)) series.cause = SizesTooClose{};
  compare_metrics(series, entries, limits, origin_of_growth(budgets, found.ids()));
  series.state = state_of(series);
  const auto is_undecided = [](const GrowthComparison& one) {
    return one.first_curve().status == Status::warned;
  };
  if (!series.fails() && (std::ranges::any_of(series.comparisons, is_undecided) ||
                          (series.cause && std::holds_alternative<SizesTooClose>(*series.cause))))
    series.better_sizes = better_sizes(series.sizes);
  return series;
}

// Adds a problem if a rule asks for a check that the series does not allow. Sizes that a filter
// left out are no error, and a test that failed is reported by itself.
void check_is_judged(Verdict& verdict, const Series& found, const SeriesCause& cause) {
  const auto failed = [](const Series::Member& member) { return has_error(*member.test); };
  if (const auto* few = std::get_if<TooFewSizes>(&cause)) {
    if (few->is_partial_run || std::ranges::any_of(found.members, failed)) return;
  } else if (std::holds_alternative<SizesTooClose>(cause)) {
    return;
  }
  add_problem(verdict, ExitCode::bad_input, GrowthNotChecked{found.id, cause});
}

// Adds a problem if a pattern of a rule that limits growth would have no effect on its tests. One
// that matches no test at all is reported elsewhere.
void check_pattern(Verdict& verdict, const Rule& rule, const std::string& pattern,
                   const Results& results, const Budgets& budgets, const std::vector<Series>& all) {
  const auto has_test = [&](const TestResult& test) { return pattern_applies(pattern, test.id); };
  const auto has_series = [&](const Series& one) {
    const auto is_named = [&](const Series::Member& member) { return has_test(*member.test); };
    return applies_to_all(rule, one.ids()) && std::ranges::any_of(one.members, is_named);
  };
  for (const TestResult& test : results.tests) {
    const auto wanted = match_size(pattern, test.id);
    const std::string series = wanted ? series_of(budgets, test.id).value_or(*wanted).series : "";
    if (wanted && series != wanted->series)
      return add_problem(verdict, ExitCode::bad_input, SecondSeries{rule.origin, test.id, series});
  }
  if (covers(results, pattern) && std::ranges::any_of(results.tests, has_test) &&
      std::ranges::none_of(all, has_series))
    add_problem(verdict, ExitCode::bad_input, GrowthWithoutSeries{rule.origin, pattern});
}

void check_rules_have_series(Verdict& verdict, const Results& results, const Budgets& budgets,
                             const std::vector<Series>& all) {
  if (!results.problems.empty() || is_lone_shard(results)) return;
  for (const Rule& rule : budgets.rules) {
    if (!asks_for_growth(rule.limits)) continue;
    for (const std::string& pattern : rule.tests)
      check_pattern(verdict, rule, pattern, results, budgets, all);
  }
}

}  // namespace

TestState state_of(const SeriesVerdict& series) {
  const auto any = [&](Status status) {
    return std::ranges::count(series.comparisons, status, &GrowthComparison::status) > 0;
  };
  if (any(Status::broken)) return TestState::regressed;
  if (any(Status::warned) || series.cause) return TestState::warned;
  const auto has_baseline = [](const GrowthComparison& one) {
    return one.growth_before.has_value();
  };
  return std::ranges::any_of(series.comparisons, has_baseline) ? TestState::unchanged
                                                               : TestState::added;
}

void judge_series(Verdict& verdict, const Results& results, const Budgets& budgets,
                  const std::vector<std::string>& only) {
  const std::vector<Series> all = find_series(results, budgets);
  if (only.empty()) check_rules_have_series(verdict, results, budgets, all);
  if (all.empty()) return;
  VerdictsById verdicts;
  for (const TestVerdict& test : verdict.tests) {
    if (test.result != nullptr) verdicts[test.id] = &test;
  }
  for (const Series& found : all) {
    const auto is_judged = [&](const Series::Member& one) {
      return verdicts.contains(one.test->id);
    };
    if (std::ranges::none_of(found.members, is_judged)) continue;
    const bool is_whole = results.problems.empty() && is_selected(results, found.id) &&
                          (only.empty() || glob_match_any(only, found.id));
    const SeriesVerdict& series =
        verdict.series.emplace_back(judge_one(found, verdicts, budgets, is_whole));
    if (series.cause && asks_for_growth(merged_limits(budgets, found.ids())))
      check_is_judged(verdict, found, *series.cause);
    if (series.fails() && verdict.exit_code == ExitCode::passed)
      verdict.exit_code = ExitCode::over_budget;
  }
  std::ranges::stable_sort(verdict.series, {}, &SeriesVerdict::state);
}

std::set<std::string> tests_of_changed_series(const Results& results, const Results& baseline,
                                              const Budgets& budgets) {
  std::set<std::string> changed;
  if (find_series(results, budgets).empty()) return changed;
  const Verdict verdict = judge(results, &baseline, budgets);
  std::set<const TestResult*> moved;
  for (const TestVerdict& test : verdict.tests) {
    if (test.state != TestState::unchanged) moved.insert(test.result);
  }
  const auto has_moved = [&](const TestResult* test) { return moved.contains(test); };
  const auto grows_less = [](const GrowthComparison& one) {
    return one.growth_before && one.growth.most < one.growth_before->least;
  };
  for (const SeriesVerdict& series : verdict.series) {
    if (!series.exceeds_baseline() && std::ranges::none_of(series.tests, has_moved) &&
        std::ranges::none_of(series.comparisons, grows_less))
      continue;
    for (const TestResult* test : series.tests) changed.insert(test->id);
  }
  return changed;
}

}  // namespace grindgate
